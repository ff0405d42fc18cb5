// Creates and maps OpenCL memory objects, with OpenCL 1.1 calls alone.
#include "probe/backends/opencl/memory.hpp"

#include <algorithm>

namespace gpucensus::opencl {
namespace {

constexpr std::size_t kImageOrigin[] = {0, 0, 0};

Owned<cl_mem> create_buffer(const MemoryContext& where, cl_mem_flags flags, std::size_t size_bytes) {
  cl_int code = CL_SUCCESS;
  Owned<cl_mem> memory(where.cl.clCreateBuffer(where.context, flags, size_bytes, nullptr, &code),
                       where.cl.clReleaseMemObject);
  require_resources(code, "clCreateBuffer");
  return memory;
}

// Null if the driver lacks the format.
Owned<cl_mem> create_image(const MemoryContext& where, cl_mem_flags flags, cl_image_format format,
                           Extent size, const Buffer& texels) {
  const Functions& cl = where.cl;
  cl_int code = CL_SUCCESS;
  Owned<cl_mem> image(cl.clCreateImage2D(where.context, flags, &format, size.x, size.y, 0, nullptr, &code),
                      cl.clReleaseMemObject);
  if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED) return {nullptr, cl.clReleaseMemObject};
  require_resources(code, "clCreateImage2D");
  const std::size_t region[] = {size.x, size.y, 1};
  require_resources(cl.clEnqueueCopyBufferToImage(where.queue, handle_of(texels), image.get(), 0,
                                                  kImageOrigin, region, 0, nullptr, nullptr),
                    "clEnqueueCopyBufferToImage");
  return image;
}

cl_image_format native_format(ImageFormat format) {
  cl_image_format native{CL_RGBA, CL_FLOAT};
  if (format.channels == 1) native.image_channel_order = CL_R;
  if (format.type == ChannelType::unorm8) native.image_channel_data_type = CL_UNORM_INT8;
  if (format.type == ChannelType::float16) native.image_channel_data_type = CL_HALF_FLOAT;
  return native;
}

class OpenClImage : public ColourImage {
 public:
  OpenClImage(const MemoryContext& where, Owned<cl_mem> image, Extent size, ImageFormat format)
      : where_(where), image_(std::move(image)), size_(size), format_(format) {}

  // The kernels declare their own samplers.
  const Texture& view(ImageUse) const override { return image_; }

  std::vector<std::byte> download() const override {
    std::vector<std::byte> texels(size_.area() * format_.texel_bytes());
    const std::size_t region[] = {size_.x, size_.y, 1};
    require_resources(where_.cl.clEnqueueReadImage(where_.queue, image_.handle.get(), CL_TRUE, kImageOrigin,
                                                   region, 0, 0, texels.data(), 0, nullptr, nullptr),
                      "clEnqueueReadImage");
    return texels;
  }

 private:
  MemoryContext where_;
  MemoryObject<Texture> image_;
  Extent size_;
  ImageFormat format_;
};

// A buffer as host memory, for as long as this lives. It is empty if the driver refuses, whatever its reason.
class Mapping {
 public:
  Mapping(const MemoryContext& where, cl_mem memory, cl_map_flags flags, std::size_t size_bytes)
      : where_(where), memory_(memory) {
    cl_int code = CL_SUCCESS;
    void* start = where.cl.clEnqueueMapBuffer(where.queue, memory, CL_TRUE, flags, 0, size_bytes, 0, nullptr,
                                              nullptr, &code);
    if (code == CL_SUCCESS && start != nullptr) bytes_ = {static_cast<std::byte*>(start), size_bytes};
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    if (!bytes_.empty())
      where_.cl.clEnqueueUnmapMemObject(where_.queue, memory_, bytes_.data(), 0, nullptr, nullptr);
  }

  std::span<std::byte> bytes() const { return bytes_; }

 private:
  MemoryContext where_;
  cl_mem memory_;
  std::span<std::byte> bytes_;
};

// OpenCL has no call for pinned memory; drivers pin a host-allocated buffer while it is mapped.
class OpenClPinned : public PinnedMemory {
 public:
  OpenClPinned(const MemoryContext& where, std::size_t size_bytes)
      : memory_(create_buffer(where, CL_MEM_ALLOC_HOST_PTR, size_bytes)),
        mapping_(where, memory_.get(), CL_MAP_READ | CL_MAP_WRITE, size_bytes),
        ordinary_(mapping_.bytes().empty() ? size_bytes : 0) {}

  std::span<std::byte> bytes() override { return is_pinned() ? mapping_.bytes() : ordinary_; }
  bool is_pinned() const override { return ordinary_.empty(); }
  Buffer* device_view() override { return nullptr; }

 private:
  Owned<cl_mem> memory_;
  Mapping mapping_;
  std::vector<std::byte> ordinary_;  // stands in for a mapping that was refused
};

}  // namespace

std::unique_ptr<Buffer> MemoryContext::allocate(std::size_t size_bytes) const {
  return std::make_unique<MemoryObject<Buffer>>(create_buffer(*this, CL_MEM_READ_WRITE, size_bytes));
}

std::unique_ptr<PinnedMemory> MemoryContext::allocate_pinned(std::size_t size_bytes) const {
  return std::make_unique<OpenClPinned>(*this, size_bytes);
}

std::unique_ptr<Texture> MemoryContext::make_texture(Extent size, const Buffer& texels) const {
  Owned<cl_mem> image = create_image(*this, CL_MEM_READ_ONLY, {CL_RGBA, CL_UNSIGNED_INT32}, size, texels);
  if (!image) throw Failure(Status::unsupported, "no RGBA images of 32-bit integers");
  return std::make_unique<MemoryObject<Texture>>(std::move(image));
}

bool MemoryContext::offers(ImageFormat format) const {
  constexpr cl_uint kMostFormats = 1024;
  std::vector<cl_image_format> formats(kMostFormats);
  cl_uint count = 0;
  require_resources(cl.clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                                  kMostFormats, formats.data(), &count),
                    "clGetSupportedImageFormats");
  formats.resize(std::min(count, kMostFormats));
  return std::ranges::any_of(formats, [wanted = native_format(format)](cl_image_format listed) {
    return listed.image_channel_order == wanted.image_channel_order &&
           listed.image_channel_data_type == wanted.image_channel_data_type;
  });
}

std::unique_ptr<ColourImage> MemoryContext::make_image(Extent size, ImageFormat format,
                                                       const Buffer& texels) const {
  Owned<cl_mem> image = create_image(*this, CL_MEM_READ_WRITE, native_format(format), size, texels);
  if (!image) throw Failure(Status::error, "clCreateImage2D refused a format that the driver lists");
  return std::make_unique<OpenClImage>(*this, std::move(image), size, format);
}

bool MemoryContext::map(Buffer& buffer, std::size_t size_bytes, cl_map_flags flags,
                        const std::function<void(std::span<std::byte>)>& use) const {
  const Mapping mapping(*this, handle_of(buffer), flags, size_bytes);
  if (mapping.bytes().empty()) return false;
  use(mapping.bytes());
  return true;
}

}  // namespace gpucensus::opencl
