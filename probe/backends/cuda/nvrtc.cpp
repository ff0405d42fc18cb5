// Finds NVRTC at run time and drives it.
#include "probe/backends/cuda/nvrtc.hpp"

#include <set>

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
    // From 11.1 on NVRTC gives machine code, which also loads on a driver older than the Toolkit.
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
  const std::string chosen = environment("GPUCENSUS_NVRTC_LIBRARY");
  const std::vector<std::string_view> chosen_names = split(chosen, ":");
  if (!chosen_names.empty()) return {chosen_names.begin(), chosen_names.end()};
  const Root root;
  std::vector<std::string> folders{""};
  for (const std::string& toolkit : root.list("/usr/local", "cuda")) {
    folders.insert(folders.end(), {root.locate(toolkit + "/lib64/"), root.locate(toolkit + "/lib/")});
  }
  std::vector<std::string> names;
  for (const std::string& folder : folders) {
    for (const char* version : {"", ".13", ".12", ".11.2", ".11.1", ".11.0", ".10.2", ".10.1", ".10.0"}) {
      names.push_back(folder + "libnvrtc.so" + version);
    }
  }
  return names;
}

std::optional<Nvrtc> open_nvrtc(const std::string& name) {
  try {
    return Nvrtc(open_library({name}));
  } catch (const DriverUnavailable&) {
    return std::nullopt;
  }
}

std::string compile_image(const Nvrtc& nvrtc, const ProgramSource& source, int arch) {
  Handle program = nullptr;
  Code code = nvrtc.create(&program, source.text.c_str(), source.name.c_str(), 0, nullptr, nullptr);
  if (code != 0) throw OutOfMemory("nvrtcCreateProgram failed");
  const std::string target =
      (nvrtc.gives_machine_code ? "-arch=sm_" : "-arch=compute_") + std::to_string(arch / 10);
  const char* options[] = {target.c_str(), "-std=c++11", "-w"};
  code = nvrtc.compile(program, std::size(options), options);
  std::string output = (code == 0 ? nvrtc.image : nvrtc.log).of(program);
  nvrtc.destroy(&program);

  if (code == 0) return output;
  if (code == kNvrtcOutOfMemory) throw OutOfMemory("nvrtcCompileProgram failed");
  if (code == kNvrtcCompilation) throw Failure(Status::compile_error, first_error(output));
  throw Failure(Status::skipped,
                "this machine's NVRTC cannot compile for the device: " + first_error(output));
}

}  // namespace

void load_with_nvrtc(const ProgramSource& source, int arch,
                     const std::function<void(const std::string&)>& load) {
  static std::vector<std::string> names = nvrtc_names();
  std::set<decltype(Nvrtc::compile)> tried;  // one library may have several names
  Failure outcome(
      Status::skipped,
      "this build has no kernels for the device, and NVRTC (part of the CUDA Toolkit) is not installed");
  for (auto name = names.begin(); name != names.end(); ++name) {
    const std::optional<Nvrtc> nvrtc = open_nvrtc(*name);
    if (!nvrtc || !tried.insert(nvrtc->compile).second) continue;
    try {
      load(compile_image(*nvrtc, source, arch));
      std::rotate(names.begin(), name, name + 1);  // the next program tries this one first
      return;
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Failure& failure) {
      if (outcome.status() != Status::compile_error) outcome = failure;
    }
  }
  throw Failure(outcome.status(), outcome.what(),
                is_failure(outcome.status()) ? Obstacle::none : Obstacle::nvrtc);
}

}  // namespace gpucensus::cuda
