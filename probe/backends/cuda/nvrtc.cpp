// Finds NVRTC at run time and drives it.
#include "probe/backends/cuda/nvrtc.hpp"

#include "probe/backends/cuda/api.hpp"
#include "probe/backends/driver_text.hpp"
#include "probe/host/root.hpp"

namespace gpucensus::cuda {
namespace {

constexpr Code kNvrtcOutOfMemory = 1;
constexpr Code kNvrtcCompilation = 6;

// A size query and the call that fills that many bytes.
struct Output {
  Code (*size)(Handle, std::size_t*) = nullptr;
  Code (*fill)(Handle, char*) = nullptr;

  std::string of(Handle program) const {
    std::size_t count = 0;
    size(program, &count);
    std::string bytes(count, '\0');
    fill(program, bytes.data());
    return bytes;
  }
};

struct Nvrtc {
  explicit Nvrtc(const SymbolLookup& lookup) {
    bind_required(lookup, "nvrtcCreateProgram", create);
    bind_required(lookup, "nvrtcDestroyProgram", destroy);
    bind_required(lookup, "nvrtcCompileProgram", compile);
    bind_required(lookup, "nvrtcGetProgramLogSize", log.size);
    bind_required(lookup, "nvrtcGetProgramLog", log.fill);
    // From 11.1 on it gives machine code, which also loads on a driver older than the Toolkit.
    gives_machine_code = lookup("nvrtcGetCUBIN") != nullptr;
    bind_required(lookup, gives_machine_code ? "nvrtcGetCUBINSize" : "nvrtcGetPTXSize", image.size);
    bind_required(lookup, gives_machine_code ? "nvrtcGetCUBIN" : "nvrtcGetPTX", image.fill);
  }

  Code (*create)(Handle*, const char*, const char*, int, const char* const*, const char* const*) = nullptr;
  Code (*destroy)(Handle*) = nullptr;
  Code (*compile)(Handle, int, const char* const*) = nullptr;
  Output log;
  Output image;
  bool gives_machine_code = false;
};

std::vector<std::string> nvrtc_names() {
  if (std::string chosen = environment("GPUCENSUS_NVRTC_LIBRARY"); !chosen.empty()) return {chosen};
  std::vector<std::string> names;
  for (const std::string folder : {"", "/usr/local/cuda/lib64/", "/usr/local/cuda/lib/"}) {
    for (const char* version : {"", ".13", ".12", ".11.2", ".11.1", ".11.0", ".10.2", ".10.1", ".10.0"}) {
      names.push_back(folder + "libnvrtc.so" + version);
    }
  }
  return names;
}

std::optional<Nvrtc> find_nvrtc() {
  for (const std::string& name : nvrtc_names()) {
    try {
      return Nvrtc(open_library({name}));
    } catch (const DriverUnavailable&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string compile_with_nvrtc(const ProgramSource& source, int arch) {
  static const std::optional<Nvrtc> nvrtc = find_nvrtc();
  if (!nvrtc) {
    throw Failure(
        Status::skipped,
        "this build has no kernels for the device, and NVRTC (part of the CUDA Toolkit) is not installed");
  }
  Handle program = nullptr;
  Code code = nvrtc->create(&program, source.text.c_str(), source.name.c_str(), 0, nullptr, nullptr);
  if (code != 0) throw OutOfMemory("nvrtcCreateProgram failed");
  const std::string target =
      (nvrtc->gives_machine_code ? "-arch=sm_" : "-arch=compute_") + std::to_string(arch / 10);
  const char* options[] = {target.c_str(), "-std=c++11", "-w"};
  code = nvrtc->compile(program, std::size(options), options);
  std::string output = (code == 0 ? nvrtc->image : nvrtc->log).of(program);
  nvrtc->destroy(&program);

  if (code == kNvrtcOutOfMemory) throw OutOfMemory("nvrtcCompileProgram failed");
  if (code == kNvrtcCompilation) throw Failure(Status::compile_error, first_error(output));
  if (code != 0)
    throw Failure(Status::skipped,
                  "this machine's NVRTC cannot compile for the device: " + first_error(output));
  return output;
}

}  // namespace gpucensus::cuda
