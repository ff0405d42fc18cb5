// Creates and fills CUDA arrays, and makes views of them.
#include "probe/backends/cuda/images.hpp"

namespace gpucensus::cuda {
namespace {

class TexelArray {
 public:
  TexelArray(const Functions& cu, const ArrayDescriptor& layout, std::size_t texel_bytes, Address texels)
      : cu_(cu), array_(cu.cuArrayDestroy), row_bytes_(layout.width * texel_bytes), rows_(layout.height) {
    cu.require(cu.cuArray3DCreate(array_.receive(), &layout), "cuArray3DCreate");
    copy({.memory_type = kMemoryDevice, .device = texels, .pitch = row_bytes_}, as_side());
  }

  std::vector<std::byte> download() const {
    std::vector<std::byte> texels(row_bytes_ * rows_);
    copy(as_side(), {.memory_type = kMemoryHost, .host = texels.data(), .pitch = row_bytes_});
    return texels;
  }

  ResourceDescriptor as_resource() const {
    ResourceDescriptor resource{.reserved = {}};
    resource.array = array_.get();
    return resource;
  }

 private:
  Copy2D::Side as_side() const { return {.memory_type = kMemoryArray, .array = array_.get()}; }

  void copy(const Copy2D::Side& from, const Copy2D::Side& to) const {
    const Copy2D whole{from, to, row_bytes_, rows_};
    cu_.require(cu_.cuMemcpy2D(&whole), "cuMemcpy2D");
  }

  const Functions& cu_;
  Owned<Handle> array_;
  std::size_t row_bytes_;
  std::size_t rows_;
};

// A texture object that samples an array in that way or, with no way given, a surface object that writes it.
class ArrayView : public Texture {
 public:
  ArrayView(const Functions& cu, std::shared_ptr<const TexelArray> array,
            const std::optional<TextureDescriptor>& sampling)
      : array_(std::move(array)), object_(sampling ? cu.cuTexObjectDestroy : cu.cuSurfObjectDestroy) {
    const ResourceDescriptor resource = array_->as_resource();
    if (sampling) {
      cu.require(cu.cuTexObjectCreate(object_.receive(), &resource, &*sampling, nullptr),
                 "cuTexObjectCreate");
    } else {
      cu.require(cu.cuSurfObjectCreate(object_.receive(), &resource), "cuSurfObjectCreate");
    }
  }
  TextureObject object() const { return object_.get(); }

 private:
  std::shared_ptr<const TexelArray> array_;
  Owned<TextureObject> object_;
};

class CudaImage : public ColourImage {
 public:
  CudaImage(const Functions& cu, const std::shared_ptr<const TexelArray>& array)
      : array_(array),
        surface_(cu, array, std::nullopt),
        nearest_(cu, array, TextureDescriptor{{kAddressBorder, kAddressBorder}}),
        linear_(cu, array, TextureDescriptor{{kAddressClamp, kAddressClamp}, kFilterLinear}) {}

  const Texture& view(ImageUse use) const override {
    return use == ImageUse::write ? surface_ : use == ImageUse::nearest ? nearest_ : linear_;
  }
  std::vector<std::byte> download() const override { return array_->download(); }

 private:
  std::shared_ptr<const TexelArray> array_;
  ArrayView surface_;
  ArrayView nearest_;
  ArrayView linear_;
};

}  // namespace

std::unique_ptr<Texture> make_texture(const Functions& cu, Extent size, Address texels) {
  const ArrayDescriptor layout{.width = size.x, .height = size.y, .format = kFormatUint32, .channels = 4};
  auto array = std::make_shared<TexelArray>(cu, layout, layout.channels * sizeof(std::uint32_t), texels);
  return std::make_unique<ArrayView>(cu, std::move(array), TextureDescriptor{.flags = kReadAsInteger});
}

std::unique_ptr<ColourImage> make_image(const Functions& cu, Extent size, ImageFormat format,
                                        Address texels) {
  ArrayDescriptor layout{size.x,         size.y, 0, kFormatFloat, static_cast<unsigned>(format.channels),
                         kArrayIsSurface};
  if (format.type == ChannelType::unorm8) layout.format = kFormatUint8;  // a texture reads it as 0 to 1
  if (format.type == ChannelType::float16) layout.format = kFormatHalf;
  return std::make_unique<CudaImage>(cu,
                                     std::make_shared<TexelArray>(cu, layout, format.texel_bytes(), texels));
}

TextureObject object_of(const Texture& texture) { return static_cast<const ArrayView&>(texture).object(); }

}  // namespace gpucensus::cuda
