// Compiles the user's CUDA source with NVRTC, whatever the file is called, and launches its kernels.
#include "probe/backends/cuda/user_session.hpp"

#include <array>

#include "probe/backends/cuda/nvrtc.hpp"
#include "probe/backends/cuda/ptx.hpp"
#include "probe/backends/phase.hpp"

namespace gpucensus::cuda {
namespace {

class CudaUserLaunch : public UserLaunch {
 public:
  CudaUserLaunch(const Functions& cu, Handle function, const LaunchRange& range,
                 const std::vector<UserArgument>& arguments)
      : cu_(cu), function_(function) {
    choose_blocks(range);
    for (const UserArgument& argument : arguments) add(argument);
    for (std::string& value : values_) pointers_.push_back(value.data());
    // A kernel must ask for more than 48 KiB. If that is refused, so is the launch.
    if (shared_bytes_ != 0 && cu.cuFuncSetAttribute != nullptr)
      cu.cuFuncSetAttribute(function, kMaxDynamicSharedBytes, static_cast<int>(shared_bytes_));
  }

  void enqueue() override {
    const Code code = cu_.cuLaunchKernel(function_, grid_[0], grid_[1], grid_[2], block_[0], block_[1],
                                         block_[2], shared_bytes_, nullptr, pointers_.data(), nullptr);
    if (code == kInvalidValue || code == kLaunchOutOfResources)
      throw Failure(Status::unsupported,
                    "the device refuses the launch's sizes: cuLaunchKernel gave " + cu_.error_name(code));
    cu_.require(code, "cuLaunchKernel");
  }

 private:
  // Without a local size, each side of the block is the largest divisor that still fits.
  void choose_blocks(const LaunchRange& range) {
    constexpr std::size_t kUsualBlock = 256;
    constexpr std::size_t kDeepestBlock = 64;
    int limit = 0;
    cu_.require(cu_.cuFuncGetAttribute(&limit, kMaxThreadsPerBlock, function_), "cuFuncGetAttribute");
    std::size_t room = std::clamp<std::size_t>(limit, 1, kUsualBlock);
    for (std::size_t i = 0; i < range.global.size(); ++i) {
      std::size_t side = range.local.empty() ? std::min(room, i == 2 ? kDeepestBlock : room) : range.local[i];
      while (range.global[i] % side != 0) --side;
      room /= side;
      block_.at(i) = static_cast<unsigned>(side);
      grid_.at(i) = static_cast<unsigned>(range.global[i] / side);
    }
  }

  void add(const UserArgument& argument) {
    if (const auto* local = std::get_if<LocalMemory>(&argument)) {
      shared_bytes_ += static_cast<unsigned>(local->size_bytes);
    } else if (const auto* bytes = std::get_if<std::string>(&argument)) {
      values_.push_back(*bytes);
    } else {
      const auto* part = std::get_if<BufferPart>(&argument);
      const Address address = part != nullptr ? address_of(*part->buffer) + part->offset : 0;
      values_.emplace_back(reinterpret_cast<const char*>(&address), sizeof address);
    }
  }

  const Functions& cu_;
  Handle function_;
  std::array<unsigned, 3> grid_{1, 1, 1};
  std::array<unsigned, 3> block_{1, 1, 1};
  unsigned shared_bytes_ = 0;
  std::vector<std::string> values_;
  std::vector<void*> pointers_;
};

class CudaUserProgram : public UserProgram {
 public:
  CudaUserProgram(const Functions& cu, int arch, const UserSource& source)
      : cu_(cu), module_(cu.cuModuleUnload) {
    load_with_nvrtc(source, arch, [&](const Compiled& compiled) {
      require_loaded(cu, cu.cuModuleLoadData(module_.receive(), compiled.image.c_str()));
      ptx_ = compiled.ptx;
    });
  }

  std::optional<std::vector<Parameter>> parameters(const std::string& name) override {
    const std::optional<PtxKernel> kernel = find_ptx_kernel(ptx_, name);
    return kernel ? std::optional(kernel->parameters) : std::nullopt;
  }

  std::unique_ptr<UserLaunch> prepare(const std::string& name, const LaunchRange& range,
                                      const std::vector<UserArgument>& arguments) override {
    Handle function = nullptr;
    const std::string symbol = find_ptx_kernel(ptx_, name).value_or(PtxKernel{name}).symbol;
    cu_.require(cu_.cuModuleGetFunction(&function, module_.get(), symbol.c_str()), "cuModuleGetFunction");
    return std::make_unique<CudaUserLaunch>(cu_, function, range, arguments);
  }

 private:
  const Functions& cu_;
  Owned<Handle> module_;
  std::string ptx_;
};

class CudaUserSession : public UserSession {
 public:
  CudaUserSession(const Functions& cu, int arch) : cu_(cu), arch_(arch) {}

  std::unique_ptr<UserProgram> build(const UserSource& source) override {
    const PhaseScope building(Phase::building);
    return std::make_unique<CudaUserProgram>(cu_, arch_, source);
  }

  void copy(const Buffer& from, const BufferPart& to) override {
    cu_.require(cu_.cuMemcpyDtoD(address_of(*to.buffer) + to.offset, address_of(from), to.size_bytes),
                "cuMemcpyDtoD");
  }

 private:
  const Functions& cu_;
  int arch_;
};

}  // namespace

std::unique_ptr<UserSession> open_user_session(const Functions& cu, int arch) {
  return std::make_unique<CudaUserSession>(cu, arch);
}

}  // namespace gpucensus::cuda
