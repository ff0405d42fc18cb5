// Loads a CUDA module and hands out its kernels.
#include "probe/backends/cuda/program.hpp"

#include <cstdlib>
#include <map>

#include "probe/backends/cuda/nvrtc.hpp"
#include "probe/backends/phase.hpp"
#include "schema/embedded.hpp"

namespace gpucensus {

std::span<const EmbeddedFile> cuda_modules();  // empty where the build had no nvcc

namespace cuda {
namespace {

class CudaProgram : public Program {
 public:
  CudaProgram(const Functions& cu, int arch, const ProgramSource& source)
      : cu_(cu), module_(cu.cuModuleUnload) {
    const char* forced = std::getenv("GPUCENSUS_NVRTC");
    const auto embedded = find_embedded(cuda_modules(), source.name + ".fatbin");
    if (embedded && (forced == nullptr || std::string_view(forced) != "1") && load(*embedded) == 0) return;
    load_with_nvrtc(source, arch,
                    [&](const Compiled& compiled) { require_loaded(cu, load(compiled.image)); });
  }

  CudaProgram(const Functions& cu, const std::string& binary) : cu_(cu), module_(cu.cuModuleUnload) {
    cu.require(load(binary), "cuModuleLoadData");
  }

  std::string binary() const override { return image_; }

  Kernel* find_kernel(const std::string& name) override {
    if (const auto known = kernels_.find(name); known != kernels_.end()) return &known->second;
    Handle function = nullptr;
    const Code code = cu_.cuModuleGetFunction(&function, module_.get(), name.c_str());
    if (code == kNotFound) return nullptr;
    cu_.require(code, "cuModuleGetFunction");
    int limit = 0;
    cu_.require(cu_.cuFuncGetAttribute(&limit, kMaxThreadsPerBlock, function), "cuFuncGetAttribute");
    return &kernels_.try_emplace(name, function, limit).first->second;
  }

 private:
  Code load(std::string_view image) {
    image_ = image;
    const Code code = cu_.cuModuleLoadData(module_.receive(), image_.c_str());
    if (code == kOutOfMemory) cu_.require(code, "cuModuleLoadData");
    return code;
  }

  const Functions& cu_;
  std::string image_;
  Owned<Handle> module_;
  std::map<std::string, CudaKernel> kernels_;
};

}  // namespace

std::unique_ptr<Program> build_program(const Functions& cu, int arch, const ProgramSource& source) {
  const PhaseScope building(Phase::building);
  return std::make_unique<CudaProgram>(cu, arch, source);
}

std::unique_ptr<Program> load_program(const Functions& cu, const std::string& binary) {
  const PhaseScope building(Phase::building);
  return std::make_unique<CudaProgram>(cu, binary);
}

}  // namespace cuda
}  // namespace gpucensus
