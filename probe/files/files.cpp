// Reads within a limit, and writes without losing what was there.
#include "probe/files/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <memory>
#include <system_error>

#include "probe/host/root.hpp"
#include "schema/report_json.hpp"

namespace gpucensus {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(int code, std::string_view action, const std::string& path) {
  throw std::system_error(code, std::generic_category(), fmt::format("cannot {} {}", action, path));
}

}  // namespace

std::string read_file(const std::string& path, std::size_t limit_bytes) {
  const File file(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"),
                  std::fclose);
  if (!file) fail(errno, "read", path);
  std::string bytes;
  std::array<char, 65536> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    if (bytes.append(chunk.data(), count).size() > limit_bytes) {
      throw std::runtime_error(fmt::format("{} is larger than the limit of {} MiB", path, limit_bytes >> 20));
    }
  }
  if (std::ferror(file.get()) != 0) fail(errno, "read", path);
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status old = fs::symlink_status(path, ignored);
  const bool in_place = fs::exists(old) && !fs::is_regular_file(old);  // a device, a pipe or a link
  const std::string target = in_place ? path : fmt::format("{}.{}.part", path, getpid());
  const File file(std::fopen(target.c_str(), in_place ? "wb" : "wbx"), std::fclose);
  if (!file) fail(errno, "write", path);
  if (fs::is_regular_file(old)) fs::permissions(target, old.permissions(), ignored);
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 ||
      (!in_place && (fsync(fileno(file.get())) != 0 || std::rename(target.c_str(), path.c_str()) != 0))) {
    const int code = errno;
    if (!in_place) fs::remove(target, ignored);
    fail(code, "write", path);
  }
}

Report read_report(const std::string& path) {
  try {
    return read_json(read_file(path, kMaxReportBytes));
  } catch (const InvalidReport& fault) {
    throw std::runtime_error(fmt::format("{} is not a valid report: {}", path, fault.what()));
  }
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "gpucensus-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail(errno, "make", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path state_folder() {
  std::filesystem::path base = environment("XDG_STATE_HOME");
  if (!base.is_absolute()) base = std::filesystem::path(environment("HOME")) / ".local/state";
  if (!base.is_absolute()) {
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory), "HOME is not set");
  }
  std::filesystem::create_directories(base);
  std::filesystem::path folder = base / "gpucensus";
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail(errno, "make", folder);
  return folder;
}

std::optional<std::string> save_copy(const Report& report) {
  namespace fs = std::filesystem;
  for (const auto folder : {+[] { return fs::current_path(); }, state_folder}) {
    try {
      std::string path = folder() / fmt::format("gpucensus-{}.json", report.id);
      if (fs::exists(path)) continue;
      write_file(path, report_text(report));
      return path;
    } catch (const std::system_error&) {
      continue;
    }
  }
  return {};
}

std::string report_text(const Report& report) { return write_json(report, Layout::indented) + '\n'; }

}  // namespace gpucensus
