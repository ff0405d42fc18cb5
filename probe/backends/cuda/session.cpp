// Memory, launches and timing on a CUDA device, all on the default stream.
#include "probe/backends/cuda/session.hpp"

#include <array>
#include <bit>

#include "probe/backends/cuda/images.hpp"
#include "probe/backends/cuda/program.hpp"
#include "probe/backends/cuda/user_session.hpp"
#include "probe/backends/limits.hpp"

namespace gpucensus::cuda {
namespace {

class Allocation : public DeviceMemory {
 public:
  Allocation(const Functions& cu, std::size_t size_bytes) : memory_(cu.cuMemFree) {
    cu.require(cu.cuMemAlloc(memory_.receive(), size_bytes), "cuMemAlloc");
    address = memory_.get();
  }

 private:
  Owned<Address> memory_;
};

class CudaPinned : public PinnedMemory {
 public:
  CudaPinned(const Functions& cu, std::size_t size_bytes)
      : memory_(cu.cuMemFreeHost), size_bytes_(size_bytes) {
    cu.require(cu.cuMemHostAlloc(memory_.receive(), size_bytes, kHostAllocDeviceMap), "cuMemHostAlloc");
    mapped_ = cu.cuMemHostGetDevicePointer(&view_.address, memory_.get(), 0) == 0;
  }
  std::span<std::byte> bytes() override { return {static_cast<std::byte*>(memory_.get()), size_bytes_}; }
  Buffer* device_view() override { return mapped_ ? &view_ : nullptr; }

 private:
  Owned<void*> memory_;
  std::size_t size_bytes_;
  DeviceMemory view_;
  bool mapped_ = false;
};

// An argument's bits. The driver copies the low bytes that the kernel declares.
struct Bits {
  std::uint64_t operator()(const Buffer* buffer) const { return address_of(*buffer); }
  std::uint64_t operator()(const Texture* texture) const { return object_of(*texture); }
  std::uint64_t operator()(std::uint32_t value) const { return value; }
  std::uint64_t operator()(std::int32_t value) const { return static_cast<std::uint32_t>(value); }
  std::uint64_t operator()(float value) const { return std::bit_cast<std::uint32_t>(value); }
};

class CudaSession : public Session {
 public:
  CudaSession(const Functions& cu, int id, const Device& device)
      : cu_(cu),
        arch_(limits_of(device).nvidia_arch),
        context_(cu.cuCtxDestroy),
        start_(cu.cuEventDestroy),
        end_(cu.cuEventDestroy),
        user_(open_user_session(cu, arch_)) {
    cu.require(cu.cuCtxCreate(context_.receive(), kContextMapsHost, id), "cuCtxCreate");
    cu.require(cu.cuEventCreate(start_.receive(), 0), "cuEventCreate");
    cu.require(cu.cuEventCreate(end_.receive(), 0), "cuEventCreate");
  }

  Properties late_properties() override { return {}; }

  std::unique_ptr<Program> build(const ProgramSource& source) override {
    return build_program(cu_, arch_, source);
  }

  std::unique_ptr<Program> load_binary(const std::string& binary) override {
    return load_program(cu_, binary);
  }

  UserSession& user_session() override { return *user_; }

  std::unique_ptr<Buffer> allocate(std::size_t size_bytes) override {
    return std::make_unique<Allocation>(cu_, size_bytes);
  }

  std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t size_bytes) override {
    return std::make_unique<CudaPinned>(cu_, size_bytes);
  }

  std::unique_ptr<Texture> make_texture(Extent size, const Buffer& texels) override {
    std::unique_ptr<Texture> texture = cuda::make_texture(cu_, size, address_of(texels));
    finish();
    return texture;
  }

  bool offers(ImageFormat) override { return true; }

  std::unique_ptr<ColourImage> make_image(Extent size, ImageFormat format, const Buffer& texels) override {
    std::unique_ptr<ColourImage> image = cuda::make_image(cu_, size, format, address_of(texels));
    finish();
    return image;
  }

  void write(Buffer& to, std::size_t offset, std::span<const std::byte> from) override {
    cu_.require(cu_.cuMemcpyHtoD(address_of(to) + offset, from.data(), from.size()), "cuMemcpyHtoD");
    finish();  // from pageable memory the call returns once the bytes are staged
  }

  void read(const Buffer& from, std::size_t offset, std::span<std::byte> to) override {
    cu_.require(cu_.cuMemcpyDtoH(to.data(), address_of(from) + offset, to.size()), "cuMemcpyDtoH");
  }

  void copy(Buffer& buffer, std::size_t to_offset, std::size_t size_bytes) override {
    cu_.require(cu_.cuMemcpyDtoD(address_of(buffer) + to_offset, address_of(buffer), size_bytes),
                "cuMemcpyDtoD");
  }

  bool map(Buffer&, std::size_t, Access, const std::function<void(std::span<std::byte>)>&) override {
    return false;
  }

  void launch(Kernel& kernel, Extent groups, Extent group, Arguments arguments) override {
    constexpr std::size_t kMostArguments = 16;
    std::array<std::uint64_t, kMostArguments> values{};
    std::array<void*, kMostArguments> pointers{};
    std::size_t index = 0;
    for (const Argument& argument : arguments) {
      values.at(index) = std::visit(Bits(), argument);
      pointers[index] = &values[index];
      ++index;
    }
    const auto side = [](std::size_t count) { return static_cast<unsigned>(count); };
    cu_.require(cu_.cuLaunchKernel(static_cast<CudaKernel&>(kernel).handle, side(groups.x), side(groups.y), 1,
                                   side(group.x), side(group.y), 1, 0, nullptr, pointers.data(), nullptr),
                "cuLaunchKernel");
  }

  void finish() override { cu_.require(cu_.cuStreamSynchronize(nullptr), "cuStreamSynchronize"); }

  std::optional<Seconds> run_timed(int repeats, const std::function<void()>& step) override {
    cu_.require(cu_.cuEventRecord(start_.get(), nullptr), "cuEventRecord");
    for (int i = 0; i < repeats; ++i) step();
    cu_.require(cu_.cuEventRecord(end_.get(), nullptr), "cuEventRecord");
    finish();
    float milliseconds = 0;
    if (cu_.cuEventElapsedTime(&milliseconds, start_.get(), end_.get()) != 0) return std::nullopt;
    return Seconds(milliseconds / 1e3);
  }

 private:
  const Functions& cu_;
  int arch_;
  Owned<Handle> context_;
  Owned<Handle> start_;
  Owned<Handle> end_;
  std::unique_ptr<UserSession> user_;
};

}  // namespace

std::unique_ptr<Session> open_session(const Functions& cu, int id, const Device& device) {
  return std::make_unique<CudaSession>(cu, id, device);
}

}  // namespace gpucensus::cuda
