// The files that commands read and write. Errors name the file and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "schema/report.hpp"

namespace gpucensus {

// "-" is standard input.
std::string read_file(const std::string& path, std::size_t limit_bytes);

// Replaces a regular file in one step, so that a failure leaves the old one whole.
void write_file(const std::string& path, std::string_view bytes);

Report read_report(const std::string& path);

// A report as commands print and save it.
std::string report_text(const Report& report);

// A new private folder, removed with all that it holds. Throws std::system_error.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// $XDG_STATE_HOME/gpucensus or ~/.local/state/gpucensus, made if missing. Throws std::system_error.
std::filesystem::path state_folder();

// Saves the report in the current folder, where people look first, or else in the state folder. Returns its
// path.
std::optional<std::string> save_copy(const Report& report);

}  // namespace gpucensus
