// Resolves a suite's paths, with their links.
#include "probe/suite/folder.hpp"

#include "probe/files/files.hpp"

namespace gpucensus {

namespace fs = std::filesystem;

bool leaves_folder(const fs::path& name) {
  const fs::path plain = name.lexically_normal();
  return plain.is_absolute() || (!plain.empty() && *plain.begin() == "..");
}

fs::path path_within(const fs::path& folder, const fs::path& name) {
  const fs::path base = fs::canonical(folder.empty() ? "." : folder);
  fs::path path = fs::weakly_canonical(base / name.lexically_normal());
  if (leaves_folder(name) || leaves_folder(path.lexically_relative(base)))
    throw std::runtime_error("'" + name.string() + "' leaves the suite's folder");
  // A link that is still there leads to no file, and writing through it could make one anywhere.
  if (fs::is_symlink(path)) throw std::runtime_error("'" + name.string() + "' is a broken link");
  return path;
}

std::string read_within(const fs::path& folder, const fs::path& name, std::size_t limit_bytes) {
  const fs::path path = path_within(folder, name);
  if (!fs::is_regular_file(path)) throw std::runtime_error("there is no file '" + name.string() + "'");
  return read_file(path, limit_bytes);
}

}  // namespace gpucensus
