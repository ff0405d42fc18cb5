// Reads small system files, any of which may be missing or forbidden.
#include "probe/host/root.hpp"

#include <dirent.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <memory>

#include "schema/text.hpp"

namespace gpucensus {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Root::Root() : folder_(environment("GPUCENSUS_ROOT")) {}

bool Root::has(std::string_view path) const { return access(locate(path).c_str(), F_OK) == 0; }

std::string Root::read(std::string_view path) const {
  using namespace std::string_view_literals;
  constexpr std::size_t kLargestFile = 1 << 16;
  std::string text(kLargestFile, '\0');
  text.resize(std::ifstream(locate(path)).read(text.data(), kLargestFile).gcount());
  return std::string(trim(without_byte_order_mark(text), " \t\r\n\0"sv));
}

std::vector<std::string> Root::list(std::string_view folder, std::string_view prefix) const {
  std::vector<std::string> paths;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(locate(folder).c_str()), closedir);
  while (const dirent* entry = entries ? readdir(entries.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (!name.starts_with('.') && name.starts_with(prefix)) {
      paths.push_back(std::string(folder).append("/").append(name));
    }
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace gpucensus
