// Finds OpenCL drivers: those that .icd files register, and those that vendors install without one.
#include <unistd.h>

#include "probe/backends/discovery.hpp"
#include "probe/backends/opencl/android.hpp"
#include "probe/backends/opencl/backend.hpp"
#include "schema/text.hpp"

namespace gpucensus::opencl {
namespace {

constexpr KnownLibrary kVendorLibraries[] = {
    {{"libnvidia-opencl.so.1"}, {"/usr/local/nvidia/lib64"}},
    {{"libamdocl64.so", "libamdocl64.so.2"},
     {"/opt/rocm/lib", "/opt/rocm/lib/opencl", "/opt/rocm/opencl/lib"}},
    {{"libigdrcl.so"},
     {"/usr/lib/x86_64-linux-gnu/intel-opencl", "/usr/lib64/intel-opencl", "/usr/local/lib/intel-opencl"}},
    {{"libmali.so.1", "libmali.so", "libMali.so"},
     {"/usr/lib/aarch64-linux-gnu/mali", "/usr/lib/arm-linux-gnueabihf/mali-egl"}},
    {{"libPVROCL.so.1", "libPVROCL.so"}, {}},
    {{"libVivanteOpenCL.so"}, {}},
    {{"libOpenCL_adreno.so.1"}, {}}};

// OCL_ICD_VENDORS may name a folder, one .icd file or a library, as it may for ocl-icd.
std::vector<Driver> registered_drivers(const Root& root) {
  const Root real("");
  std::vector<Driver> drivers = drivers_named_in("OCL_ICD_FILENAMES", Api::opencl, Origin::registered);
  std::string folder = environment("OPENCL_VENDOR_PATH");
  if (folder.empty()) {
    folder = root.is_android() ? environment("PREFIX") + "/etc/OpenCL/vendors"
                               : root.locate("/etc/OpenCL/vendors");
  }
  const std::string setting = environment("OCL_ICD_VENDORS");
  std::vector<std::string> files;
  if (setting.empty() || real.has(setting + "/.")) {
    files = real.list(setting.empty() ? folder : setting);
  } else if (setting.ends_with(".icd")) {
    files = {!contains(setting, "/") && real.has(folder + '/' + setting) ? folder + '/' + setting : setting};
  } else {
    drivers.push_back({Api::opencl, Origin::registered, {{setting}}});
  }
  for (const std::string& file : files) {
    const std::string text = file.ends_with(".icd") ? real.read(file) : "";
    const std::vector<std::string_view> lines = split(text, "\n");
    if (!lines.empty()) drivers.push_back({Api::opencl, Origin::registered, {{std::string(lines[0])}}, file});
  }
  return drivers;
}

// A registered library need not be guessed as well. An .icd file that names a missing path does not count.
bool is_registered(const std::string& name, const std::vector<Driver>& registered) {
  return std::ranges::any_of(registered, [&](const Driver& driver) {
    const std::string& library = driver.places[0].name;
    return library == name || (file_name(library) == name && access(library.c_str(), F_OK) == 0);
  });
}

}  // namespace

std::vector<Driver> search(const Root& root) {
  std::vector<Driver> drivers;
  const bool searches = environment("OCL_ICD_VENDORS").empty();
  std::vector<Driver> registered = registered_drivers(root);
  if (root.is_android()) {
    if (searches) drivers = android_drivers(root);
    for (Driver& driver : registered) driver.app_loadable = false;
    drivers.insert(drivers.end(), registered.begin(), registered.end());
    return drivers;
  }
  drivers = registered;
  for (const KnownLibrary& library : kVendorLibraries) {
    if (searches && !is_registered(library.names[0], registered)) {
      drivers.push_back(guess_driver(Api::opencl, library, root));
    }
  }
  // This may be a vendor's library under the loader's name, or a loader that keeps its .icd files somewhere
  // else.
  drivers.push_back(guess_driver(Api::opencl, {{"libOpenCL.so.1", "libOpenCL.so"}}, root));
  drivers.back().hides_registered = !registered.empty() || !environment("GPUCENSUS_ROOT").empty();
  return drivers;
}

std::vector<std::string> device_nodes(const Root& root) {
  std::vector<std::string> nodes = root.list("/dev/dri", "renderD");
  nodes.insert(nodes.end(), {"/dev/nvidiactl", "/dev/kfd", "/dev/mali0", "/dev/kgsl-3d0", "/dev/galcore",
                             "/dev/pvrsrvkm"});
  return nodes;
}

}  // namespace gpucensus::opencl
