// Finds NVRTC at run time and drives it.
#include "probe/backends/cuda/nvrtc.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <set>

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
    bind_required(lookup, "nvrtcGetPTXSize", ptx.size);
    bind_required(lookup, "nvrtcGetPTX", ptx.fill);
  }

  // The Toolkit keeps headers such as cuda_fp16.h beside its libraries' folder.
  std::vector<std::string> header_folders() const {
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(compile), &library) == 0) return {};
    const std::string headers = std::filesystem::path(library.dli_fname).parent_path() / "../include";
    return {headers, headers + "/cccl"};
  }

  Code (*create)(Handle*, const char*, const char*, int, const char* const*, const char* const*) = nullptr;
  Code (*destroy)(Handle*) = nullptr;
  Code (*compile)(Handle, int, const char* const*) = nullptr;
  Output log;
  Output image;
  Output ptx;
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

// Throws a LoggedFailure.
Compiled compile_source(const Nvrtc& nvrtc, UserSource source, int arch) {
  Handle program = nullptr;
  Code code = nvrtc.create(&program, source.text.c_str(), source.file.c_str(), 0, nullptr, nullptr);
  if (code != 0) throw OutOfMemory("nvrtcCreateProgram failed");
  source.options.push_back((nvrtc.gives_machine_code ? "-arch=sm_" : "-arch=compute_") +
                           std::to_string(arch / 10));
  for (const std::string& folder : nvrtc.header_folders()) source.options.push_back("-I" + folder);
  std::vector<const char*> options(source.options.size());
  std::ranges::transform(source.options, options.begin(), &std::string::c_str);
  code = nvrtc.compile(program, static_cast<int>(options.size()), options.data());
  const std::string log = nvrtc.log.of(program);
  Compiled compiled = code == 0 ? Compiled{nvrtc.image.of(program), nvrtc.ptx.of(program)} : Compiled();
  nvrtc.destroy(&program);

  if (code == 0) return compiled;
  if (code == kNvrtcOutOfMemory) throw OutOfMemory("nvrtcCompileProgram failed");
  if (code == kNvrtcCompilation) throw LoggedFailure(Status::compile_error, "NVRTC refused the source", log);
  throw LoggedFailure(Status::skipped, "this machine's NVRTC cannot compile for the device", log);
}

// Throws a LoggedFailure, which has the words `absent` if there is no NVRTC.
void try_each_nvrtc(const UserSource& source, int arch, const LoadCompiled& load, const char* absent) {
  static std::vector<std::string> names = nvrtc_names();
  std::set<decltype(Nvrtc::compile)> tried;  // one library may have several names
  LoggedFailure outcome(Status::skipped, absent, {});
  for (auto name = names.begin(); name != names.end(); ++name) {
    const std::optional<Nvrtc> nvrtc = open_nvrtc(*name);
    if (!nvrtc || !tried.insert(nvrtc->compile).second) continue;
    try {
      load(compile_source(*nvrtc, source, arch));
      std::rotate(names.begin(), name, name + 1);  // the next program tries this one first
      return;
    } catch (const LoggedFailure& failure) {
      if (outcome.status() != Status::compile_error) outcome = failure;
    }
  }
  throw LoggedFailure(outcome.status(), outcome.what(), outcome.log(),
                      is_failure(outcome.status()) ? Obstacle::none : Obstacle::nvrtc);
}

// NVRTC takes an option and its value as one word, and no shell has removed the quotes.
std::vector<std::string> joined_options(const std::vector<std::string>& words) {
  std::vector<std::string> options;
  for (std::string word : words) {
    std::erase(word, '"');
    if (options.empty() || word.starts_with('-')) {
      options.push_back(word);
    } else {
      options.back() += (options.back().size() == 2 ? "" : "=") + word;
    }
  }
  return options;
}

}  // namespace

void load_with_nvrtc(const ProgramSource& source, int arch, const LoadCompiled& load) {
  try {
    try_each_nvrtc(
        {source.name, source.text, {"-std=c++11", "-w"}}, arch, load,
        "this build has no kernels for the device, and NVRTC (part of the CUDA Toolkit) is not installed");
  } catch (const LoggedFailure& failure) {
    if (failure.log().empty()) throw;
    const std::string error = first_error(failure.log());
    throw Failure(failure.status(), is_failure(failure.status()) ? error : failure.what() + (": " + error),
                  failure.obstacle());
  }
}

void load_with_nvrtc(const UserSource& source, int arch, const LoadCompiled& load) {
  try {
    try_each_nvrtc({source.file, source.text, joined_options(source.options)}, arch, load,
                   "NVRTC (part of the CUDA Toolkit) is not installed");
  } catch (const LoggedFailure& failure) {
    if (contains(failure.log(), "unrecognized option"))
      throw UserMistake("options: " + first_error(failure.log()));
    if (contains(failure.log(), " open source file "))
      throw UserMistake("source: " + first_error(failure.log()));
    throw;
  }
}

void require_loaded(const Functions& cu, Code code) {
  if (code == kOutOfMemory) cu.require(code, "cuModuleLoadData");
  // NVRTC accepted the source, so what is left is a Toolkit that does not match the driver.
  if (code != 0) {
    throw LoggedFailure(Status::skipped,
                        "the driver cannot load what this machine's NVRTC compiles: " + cu.error_name(code),
                        {});
  }
}

}  // namespace gpucensus::cuda
