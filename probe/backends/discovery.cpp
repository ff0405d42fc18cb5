// Asks each back end for its drivers, unless the user has named some.
#include "probe/backends/discovery.hpp"

#include <unistd.h>

#include "schema/text.hpp"

namespace gpucensus {

std::vector<Driver> find_drivers(const Root& root) {
  std::vector<Driver> all;
  for (const ApiInfo& info : kApis) {
    const BackendInfo& backend = backend_info(info.api);
    std::vector<Driver> drivers = drivers_named_in(backend.library_variable, info.api, Origin::chosen);
    if (drivers.empty()) drivers = backend.search(root);
    all.insert(all.end(), drivers.begin(), drivers.end());
  }
  return all;
}

std::vector<std::string> forbidden_nodes(Api api, const Root& root) {
  std::vector<std::string> nodes = backend_info(api).device_nodes(root);
  std::erase_if(nodes, [&](const std::string& node) {
    return !root.has(node) || access(root.locate(node).c_str(), R_OK | W_OK) == 0;
  });
  return nodes;
}

Driver guess_driver(Api api, const KnownLibrary& library, const Root& root) {
  Driver driver{.api = api};
  for (const char* name : library.names) {
    if (name == nullptr) continue;
    driver.places.push_back({name});
    for (const char* folder : library.folders) {
      if (folder == nullptr) continue;
      const std::string path = std::string(folder) + '/' + name;
      if (root.has(path)) driver.places.push_back({root.locate(path)});
    }
  }
  return driver;
}

std::vector<Driver> drivers_named_in(const char* variable, Api api, Origin origin) {
  std::vector<Driver> drivers;
  const std::string names = environment(variable);
  for (const std::string_view name : split(names, ":"))
    drivers.push_back({api, origin, {{std::string(name)}}});
  return drivers;
}

}  // namespace gpucensus
