// Turns the linker's and the drivers' complaints into commands.
#include <fmt/core.h>

#include "probe/doctor/advice.hpp"
#include "probe/host/shell.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

struct Complaint {
  const char* words;
  const char* problem;  // after the library's name
  const char* command;  // {0} is the library, and {1} this program
};

constexpr Complaint kComplaints[] = {
    {"wrong ELF class", "is built for the other word size, 32 or 64 bits, so this build cannot load it",
     "file -L {0} {1}"},
    {"-bit instead of", "is built for the other ABI: survey it with the probe for that ABI", ""},
    {"GLIBC", "needs a newer C or C++ library than this system has: install the driver made for this release",
     "ldd {0}"},
    {"Permission denied", "may not be read by this user", "sudo chmod a+r {0}"},
    {"undefined symbol", "does not match a library that it needs: reinstall the driver", "ldd -r {0}"},
    {"Toolkit's stub", "is a stub for linking, which hides the real driver", "env -u LD_LIBRARY_PATH {1}"},
    {"DRIVER_MISMATCH", "does not match the kernel's module, as happens after an update", "sudo reboot"},
    {"CUDA_ERROR_UNKNOWN", "cannot reach the kernel's module, as happens after a suspend",
     "sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm"},
    {"cuInit gave", "does not start; NVIDIA's own tool may say why", "nvidia-smi"},
    {"the library has no", "lacks a call of OpenCL 1.1 or CUDA 6.5: it is too old, or no driver", ""}};

std::string set_aside(const std::string& file) {
  return fmt::format("sudo mv {} {}", shell_word(file), shell_word(file + ".off"));
}

// glibc starts its complaint with the name of the file that it missed.
std::optional<std::string> missing_dependency(const Attempt& attempt) {
  const std::size_t end = attempt.detail.find(": cannot open shared object file: No such");
  if (end == std::string::npos) return std::nullopt;
  return attempt.detail.substr(0, end);
}

Advice advise_on_phone(const Attempt& trouble) {
#ifdef __ANDROID__
  constexpr const char* kOtherCause = "";
#else
  constexpr const char* kOtherCause = " Failing that, use an NDK or Termux build: this one is for Linux.";
#endif
  return {fmt::format("{} does not load until the vendor's folders come first on the library path.{}",
                      file_name(trouble.place.name), kOtherCause),
          fmt::format("LD_LIBRARY_PATH=/vendor/{0}:/vendor/{0}/egl {1}", sizeof(void*) == 8 ? "lib64" : "lib",
                      shell_word(program_name()))};
}

Advice advise_on_trouble(const Driver& driver, const Attempt& trouble, const Root& root) {
  const std::string& library = trouble.place.name;
  const std::string self = shell_word(program_name());
  if (trouble.status == RuntimeStatus::failed && !driver.registration.empty()) {
    return {library +
                " crashes or hangs, and takes down every program that uses the ICD loader. Until it is "
                "updated, unregister it.",
            set_aside(driver.registration)};
  }
  if (trouble.status == RuntimeStatus::failed) {
    return {library + " crashes or hangs. Update it; what it prints may say why.",
            "GPUCENSUS_DEBUG=1 " + self + " info"};
  }
  if (trouble.detail == kNotInstalled && !driver.registration.empty()) {
    return {fmt::format("{} names {}, which is not installed.", driver.registration, library),
            set_aside(driver.registration)};
  }
  if (trouble.detail == kNotInstalled) {
    const char* chosen = driver.api == Api::cuda ? "GPUCENSUS_CUDA_LIBRARY" : "GPUCENSUS_OPENCL_LIBRARY";
    return {fmt::format("The environment names {}, which is not installed.", library),
            fmt::format("unset {}",
                        driver.origin == Origin::chosen ? chosen : "OCL_ICD_VENDORS OCL_ICD_FILENAMES")};
  }
  for (const Complaint& complaint : kComplaints) {
    if (!contains(trouble.detail, complaint.words)) continue;
    const std::string path =
        contains(library, "/")
            ? shell_word(library)
            : fmt::format("$(/sbin/ldconfig -p | grep -F {} | sed 's/.* => //')", shell_word(library));
    return {fmt::format("{} {}.", library, complaint.problem),
            fmt::format(fmt::runtime(complaint.command), path, self)};
  }
  if (root.is_android() && trouble.status == RuntimeStatus::unusable) return advise_on_phone(trouble);
  if (const auto missing = missing_dependency(trouble)) {
    return {fmt::format("{} needs {}, which is not on the library path. Install the package that holds it.",
                        library, *missing),
            "apt-file search " + shell_word(*missing)};
  }
  if (driver.api == Api::cuda && std::getenv("CUDA_VISIBLE_DEVICES") != nullptr) {
    return {"CUDA_VISIBLE_DEVICES may be hiding the devices.", "unset CUDA_VISIBLE_DEVICES"};
  }
  if (trouble.status == RuntimeStatus::absent) return {};  // it is for hardware that this machine lacks
  return {library + " does not start. Reinstall it.", "GPUCENSUS_DEBUG=1 " + self + " info"};
}

Advice advise_on_reach(const TriedDriver& tried, const Root& root) {
  const Device& device = tried.listing.devices.front();
  const std::string& library = tried.listing.attempts.back().place.name;
  if (!tried.same_as.empty()) {
    if (tried.driver.registration.empty() || root.is_android()) return {};
    return {library + " is registered twice, so other programs list its devices twice.",
            set_aside(tried.driver.registration)};
  }
  if (device.app_loadable == true) {
    return {
        fmt::format("An app that targets API 31 or later needs <uses-native-library android:name=\"{}\" "
                    "android:required=\"false\"/> in its manifest.",
                    device.library)};
  }
  if (device.app_loadable == false) {
    return {
        fmt::format("An ordinary app cannot load {}: public.libraries.txt does not list it, and only the "
                    "phone's maker can change that.",
                    device.library)};
  }
  if (device.registered != false || root.is_android() || device.library.starts_with("libOpenCL.so"))
    return {};
  if (!contains(text_property(device.properties, "CL_PLATFORM_EXTENSIONS"), "cl_khr_icd")) {
    return {library + " cannot be registered with the ICD loader, so a program has to load it directly.",
            fmt::format("LD_PRELOAD={} clinfo", shell_word(library))};
  }
  const std::string name = device.library.substr(device.library.starts_with("lib") ? 3 : 0);
  return {
      library + " is not registered, so programs that use the ICD loader do not find it.",
      fmt::format("sudo mkdir -p /etc/OpenCL/vendors && echo {} | sudo tee {}", shell_word(library),
                  shell_word("/etc/OpenCL/vendors/" + name.substr(0, name.find_first_of("-.")) + ".icd"))};
}

bool lacks_loader(const Inventory& inventory) {
  const auto is_missing_loader = [](const TriedDriver& tried) {
    return tried.driver.places[0].name == "libOpenCL.so.1" &&
           std::ranges::all_of(tried.listing.attempts,
                               [](const Attempt& one) { return one.detail == kNotInstalled; });
  };
  return std::ranges::any_of(inventory.drivers, is_missing_loader) &&
         std::ranges::any_of(inventory.devices,
                             [](const FoundDevice& one) { return one.device.api == Api::opencl; });
}

}  // namespace

std::vector<Advice> advise_on_drivers(const Inventory& inventory, const Root& root) {
  std::vector<Advice> all;
  for (const TriedDriver& tried : inventory.drivers) {
    if (const auto trouble = tried.trouble()) all.push_back(advise_on_trouble(tried.driver, *trouble, root));
    if (!tried.listing.devices.empty()) all.push_back(advise_on_reach(tried, root));
  }
  if (lacks_loader(inventory)) {
    all.push_back({"The ICD loader, which other programs need, is not installed.",
                   "sudo apt install ocl-icd-libopencl1"});
  }
  std::erase(all, Advice{});
  return all;
}

Advice advise_on_result(const Device& device, const Result& result) {
  if (contains(result.detail, "NVRTC")) {
    return {fmt::format("{} needs the NVRTC of a CUDA release that its driver supports; JetPack has it in "
                        "cuda-nvrtc-VERSION.",
                        device.name),
            "apt search --names-only nvrtc"};
  }
  return {fmt::format("{} does not run a simple kernel. Update its driver; what that prints may say why.",
                      device.name),
          fmt::format("GPUCENSUS_DEBUG=1 {} --only {}", shell_word(program_name()), result.workload)};
}

}  // namespace gpucensus
