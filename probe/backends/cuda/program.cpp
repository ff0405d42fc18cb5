// Loads a CUDA module and hands out its kernels.
#include "probe/backends/cuda/program.hpp"

#include <cstdlib>
#include <map>

#include "probe/backends/cuda/nvrtc.hpp"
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
    if (embedded && (forced == nullptr || std::string_view(forced) != "1") && load(embedded->data()) == 0)
      return;
    load_with_nvrtc(source, arch, [&](const std::string& image) {
      if (const Code code = load(image.c_str()); code != 0) {
        // NVRTC accepted the source, so what is left is a Toolkit that does not match the driver.
        throw Failure(Status::skipped,
                      "the driver cannot load what this machine's NVRTC compiles: " + cu.error_name(code));
      }
    });
  }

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
  Code load(const void* image) {
    const Code code = cu_.cuModuleLoadData(module_.receive(), image);
    if (code == kOutOfMemory) cu_.require(code, "cuModuleLoadData");
    return code;
  }

  const Functions& cu_;
  Owned<Handle> module_;
  std::map<std::string, CudaKernel> kernels_;
};

}  // namespace

std::unique_ptr<Program> build_program(const Functions& cu, int arch, const ProgramSource& source) {
  return std::make_unique<CudaProgram>(cu, arch, source);
}

}  // namespace cuda
}  // namespace gpucensus
