// Lists each vendor library by name, in the vendor's namespace and by path, and reads which are public.
#include "probe/backends/opencl/android.hpp"

#include <unistd.h>

#include "schema/text.hpp"

namespace gpucensus::opencl {
namespace {

constexpr bool kIs64Bit = sizeof(void*) == 8;

std::vector<std::string> vendor_folders(const Root& root) {
  std::vector<std::string> folders;
  for (const char* partition : {"/vendor", "/system/vendor", "/system"}) {
    const std::string base = std::string(partition) + (kIs64Bit ? "/lib64" : "/lib");
    for (const std::string& folder : {base, base + "/egl"}) {
      folders.push_back(folder);
      for (const std::string& soc : root.list(folder, "mt")) folders.push_back(soc);
    }
  }
  return folders;
}

// Each line of a list is a name, perhaps followed by 32 or 64. The answer is unknown if a list cannot be
// read.
std::optional<bool> is_public(const std::string& name, const Root& root) {
  std::optional<bool> listed = false;
  for (const char* list : {"/vendor/etc/public.libraries.txt", "/system/etc/public.libraries.txt"}) {
    if (access(root.locate(list).c_str(), R_OK) != 0 && errno == EACCES) listed.reset();
    const std::string text = root.read(list);
    for (const std::string_view line : split(text, "\n")) {
      const std::vector<std::string_view> words = split(line, " \t");
      if (words[0] == name && std::ranges::count(words, kIs64Bit ? "32" : "64") == 0) return true;
    }
  }
  return listed;
}

}  // namespace

std::vector<Driver> android_drivers(const Root& root) {
  const std::vector<std::string> folders = vendor_folders(root);
  const std::string termux = environment("PREFIX");
  std::vector<Driver> drivers;
  for (const std::string name : {"libOpenCL.so", "libOpenCL-pixel.so", "libOpenCL-car.so", "libGLES_mali.so",
                                 "libmali.so", "libPVROCL.so"}) {
    Driver& driver = drivers.emplace_back(Driver{.app_loadable = is_public(name, root)});
    // In Termux the bare name may lead to Termux's own ICD loader.
    if (termux.empty() || !Root(termux).has("/lib/" + name)) driver.places.push_back({name});
    const std::size_t sphal = driver.places.size();
    driver.places.push_back({name, Linker::sphal});
    for (const std::string& folder : folders) {
      const std::string path = std::string(folder).append("/").append(name);
      if (!root.has(path)) continue;
      driver.places.push_back({root.locate(path)});
      if (contains(folder, "/vendor/")) driver.places[sphal].is_vendor_file = true;
    }
  }
  std::stable_partition(drivers.begin(), drivers.end(),
                        [](const Driver& driver) { return driver.app_loadable == true; });
  return drivers;
}

}  // namespace gpucensus::opencl
