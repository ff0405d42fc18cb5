// Turns each cause of a driver's failure into a remedy.
#include <fmt/core.h>

#include "probe/doctor/advice.hpp"
#include "probe/host/shell.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

std::string set_aside(const std::string& file) {
  return fmt::format("sudo mv {} {}", shell_word(file), shell_word(file + ".off"));
}

std::string debug_command(const std::string& arguments) {
  return fmt::format("GPUCENSUS_DEBUG=1 {} {}", shell_word(program_name()), arguments);
}

// The library as an argument of a command.
std::string path_word(const std::string& library) {
  if (contains(library, "/")) return shell_word(library);
  return fmt::format("$(/sbin/ldconfig -p | grep -F {} | sed 's/.* => //')", shell_word(library));
}

// Android's linker hides the vendor's folders from most processes. The library path helps only if the vendor
// has the missing file, and its folder is not on that path yet.
Advice advise_on_phone(const Attempt& trouble, const Root& root) {
#ifdef __ANDROID__
  constexpr const char* kWrongBuild = "";
#else
  constexpr const char* kWrongBuild = " This probe is built for Linux: use an NDK or Termux build.";
#endif
  const std::string library = file_name(trouble.place.name);
  const std::string& missing = trouble.failure.subject;
  const std::string vendor = sizeof(void*) == 8 ? "/vendor/lib64" : "/vendor/lib";
  if (trouble.failure.cause != LoadCause::missing_dependency) {
    return {
        fmt::format(
            "Android does not let this process load {}; its log may say why. A shell under adb is allowed "
            "more than an app.{}",
            library, kWrongBuild),
        "adb logcat -d -s linker vndksupport"};
  }
  const std::string path = environment("LD_LIBRARY_PATH");
  for (const std::string& folder : {vendor, vendor + "/egl", vendor + "/hw"}) {
    if (!root.has(fmt::format("{}/{}", folder, missing)) || std::ranges::count(split(path, ":"), folder) != 0)
      continue;
    return {fmt::format("{} needs {}, which is in a vendor's folder that is not on the library path.",
                        library, missing),
            fmt::format("LD_LIBRARY_PATH={} {}",
                        shell_word(path.empty() ? folder : fmt::format("{}:{}", folder, path)),
                        shell_word(program_name()))};
  }
  return {fmt::format(
      "{} needs {}, which Android does not offer to this process. A shell under adb is allowed more "
      "than an app.{}",
      library, missing, kWrongBuild)};
}

Advice advise_on_missing(const Driver& driver, const std::string& library) {
  if (!driver.registration.empty()) {
    return {fmt::format("{} names {}, which is not installed.", driver.registration, library),
            set_aside(driver.registration)};
  }
  return {fmt::format("The environment names {}, which is not installed.", library),
          fmt::format("unset {}", driver.origin == Origin::chosen ? backend_info(driver.api).library_variable
                                                                  : "OCL_ICD_VENDORS OCL_ICD_FILENAMES")};
}

Advice advise_on_crash(const Driver& driver, const std::string& library) {
  if (driver.registration.empty()) {
    return {library + " crashes or hangs. Update it; what it prints may say why.", debug_command("info")};
  }
  return {
      library +
          " crashes or hangs, and takes down every program that uses the ICD loader. Until it is updated, "
          "unregister it.",
      set_aside(driver.registration)};
}

Advice advise_on_trouble(const Driver& driver, const Attempt& trouble, const Root& root) {
  const std::string& library = trouble.place.name;
  const std::string& subject = trouble.failure.subject;
  const std::string self = shell_word(program_name());
  switch (trouble.failure.cause) {
    case LoadCause::not_installed:
      return advise_on_missing(driver, library);
    case LoadCause::no_api:
    case LoadCause::no_device:
      break;  // it is for graphics alone, or for hardware that this machine lacks
    case LoadCause::stub:
      return {library + " is a stub for linking, which hides the real driver.",
              "env -u LD_LIBRARY_PATH " + self};
    case LoadCause::wrong_word_size:
      return {
          library + " is built for the other word size, 32 or 64 bits. Survey it with a probe of that size.",
          root.is_android() ? "" : fmt::format("file -L {} {}", path_word(library), self)};
    case LoadCause::system_too_old:
      return {library +
                  " needs a newer C or C++ library than this system has. Install the driver made for this "
                  "release.",
              "ldd " + path_word(library)};
    case LoadCause::unreadable:
      if (root.is_android()) return advise_on_phone(trouble, root);
      return {library + " may not be read by this user.", "sudo chmod a+r " + path_word(library)};
    case LoadCause::undefined_symbol:
      if (root.is_android()) {
        return {file_name(library) +
                " was given the wrong version of a library that it needs. The vendor's folders must "
                "come before any other on the library path."};
      }
      return {library + " does not match a library that it needs. Reinstall the driver.",
              "ldd -r " + path_word(library)};
    case LoadCause::missing_dependency:
      if (root.is_android()) return advise_on_phone(trouble, root);
      return {fmt::format("{} needs {}, which is not on the library path. Install the package that holds it.",
                          library, subject),
              "apt-file search " + shell_word(subject)};
    case LoadCause::namespace_refused:
    case LoadCause::linker_refused:
      if (root.is_android()) return advise_on_phone(trouble, root);
      return {library + " does not load. Reinstall it.", "ldd " + path_word(library)};
    case LoadCause::missing_call:
      return {library + " lacks a call that the probe needs. It is too old, or it is not a driver."};
    case LoadCause::call_failed:
      return {library + " does not start. Another tool, or what the driver prints, may say why.",
              fmt::format("{}; {}", backend_info(driver.api).diagnostic_tool, debug_command("info"))};
    case LoadCause::kernel_module_mismatch:
      return {library + " does not match the kernel's module, as happens after an update.", "sudo reboot"};
    case LoadCause::kernel_module_unreachable:
      return {library + " cannot reach the kernel's module, as happens after a suspend.",
              "sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm"};
    case LoadCause::not_enabled:
      return {fmt::format("{} offers a device only when {} names its Mesa driver.", library, subject),
              fmt::format("export {}={}", subject, rusticl_driver(root))};
    case LoadCause::devices_hidden:
      return {subject + " may be hiding the devices.", "unset " + subject};
    case LoadCause::obstructed:
      return advise_on_obstacle(trouble.failure.obstacle);
    case LoadCause::too_slow:
      return {library + " did not answer in time. Try again on an idle machine, without a short --timeout.",
              self + " doctor"};
    case LoadCause::crashed:
    case LoadCause::hung:
      return advise_on_crash(driver, library);
  }
  return {};
}

Advice advise_on_reach(const TriedDriver& tried, const Root& root) {
  const Device& device = tried.listing.devices.front();
  const std::string& library = tried.listing.place.name;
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
    return tried.driver.places[0].name == "libOpenCL.so.1" && tried.listing.devices.empty() &&
           std::ranges::all_of(tried.listing.failures, [](const Attempt& one) {
             return one.failure.cause == LoadCause::not_installed;
           });
  };
  const auto needs_loader = [](const FoundDevice& found) { return found.device.registered.has_value(); };
  return std::ranges::any_of(inventory.drivers, is_missing_loader) &&
         std::ranges::any_of(inventory.devices, needs_loader);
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
  return all;
}

Advice advise_on_trial(const Device& device, const Failure& failure) {
  if (failure.obstacle() != Obstacle::none) return advise_on_obstacle(failure.obstacle());
  if (!is_failure(failure.status()))
    return {fmt::format("{} was not tried: {}.", device.name, failure.what())};
  if (failure.status() == Status::timeout) {
    return {device.name +
            " gave no answer in time. If that recurs on an idle machine with the default --timeout, update "
            "its driver."};
  }
  return {device.name + " does not run a simple kernel. Update its driver; what that prints may say why.",
          debug_command(std::string("--only ") + kTrialWorkload)};
}

}  // namespace gpucensus
