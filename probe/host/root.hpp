// The machine's files, under a folder that may stand in for "/".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpucensus {

// Paths given and returned are the machine's own, such as /proc/cpuinfo.
class Root {
 public:
  // GPUCENSUS_ROOT if it is set, else "/".
  Root();
  explicit Root(std::string folder) : folder_(std::move(folder)) {}

  // Where this process finds the file.
  std::string locate(std::string_view path) const { return folder_ + std::string(path); }

  bool has(std::string_view path) const;

  // Without space and NUL bytes at its ends. Empty if the file cannot be read.
  std::string read(std::string_view path) const;

  // The paths of a folder's entries whose names start with `prefix`, sorted.
  std::vector<std::string> list(std::string_view folder, std::string_view prefix = {}) const;

  bool is_android() const { return has("/system/bin/getprop") || has("/system/build.prop"); }

 private:
  std::string folder_;
};

// Empty if the variable is not set.
std::string environment(const char* name);

inline std::string file_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

}  // namespace gpucensus
