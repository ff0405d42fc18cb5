// Holds the files of tests that are still being tried, and moves those of the final suite into its folder.
#pragma once

#include "probe/suite/suite.hpp"

namespace gpucensus {

// Equal contents share one file. The names that it returns are relative to its folder.
class Staging {
 public:
  explicit Staging(std::filesystem::path folder);

  const std::filesystem::path& folder() const { return folder_; }

  std::string add_array(const Array& array);
  Array read_array(const std::string& name) const;

  // Takes over a folder of source, and returns the name of its main file.
  std::string add_source(const std::filesystem::path& source_folder, const std::string& source_id);

  // Names each file after the first test that uses it, and writes suite.json last.
  void publish(Suite suite, const std::filesystem::path& destination) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace gpucensus
