// Examines the cache folder, the PATH and the process's limits.
#include "probe/supervisor/environment.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "probe/host/resources.hpp"
#include "probe/host/root.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;
constexpr std::uint64_t kCacheBytes = 64 * kMebibyte;  // room for the kernels of one survey
constexpr std::string_view kSystemPath = "/usr/local/bin:/usr/bin:/bin";

bool has_linker_in(std::string_view path, const Root& root) {
  return std::ranges::any_of(split(path, ":"),
                             [&](std::string_view folder) { return root.has(std::string(folder) + "/ld"); });
}

std::optional<SetupProblem> limit_below(int resource, char option, std::uint64_t needed_bytes) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY || limit.rlim_cur >= needed_bytes)
    return std::nullopt;
  return SetupProblem{Obstacle::process_limit,
                      fmt::format("`ulimit -{}` allows only {} KiB", option, limit.rlim_cur / 1024)};
}

std::optional<SetupProblem> low_memory_limit() {
  // A compiler takes up to 2 GiB of address space, and each of a CPU driver's threads takes more.
  const std::uint64_t memory = (2048 + 128 * std::uint64_t{usable_cores()}) * kMebibyte;
  if (auto limit = limit_below(RLIMIT_AS, 'v', memory)) return limit;
  return limit_below(RLIMIT_DATA, 'd', memory);
}

std::optional<SetupProblem> file_size_limit_behind(std::string_view driver_words) {
  if (contains(driver_words, "File size limit exceeded") || contains(driver_words, "File too large"))
    return limit_below(RLIMIT_FSIZE, 'f', UINT64_MAX);
  // A write that is cut short raises no signal. PoCL then gives up with these words, and names no error.
  if (contains(driver_words, "failed to build the program") && !contains(driver_words, "error:"))
    return limit_below(RLIMIT_FSIZE, 'f', kCacheBytes);
  return std::nullopt;
}

std::string make_temporary_cache() {
  const Root root;
  for (const std::string& base : {environment("TMPDIR"), root.locate("/tmp"), root.locate("/var/tmp"),
                                  root.locate("/dev/shm"), root.locate("/data/local/tmp")}) {
    std::string folder = base + "/gpucensus-cache-XXXXXX";
    if (base.empty() || mkdtemp(folder.data()) == nullptr) continue;
    if (cache_folder_problem(folder).empty()) return folder;
    rmdir(folder.c_str());
  }
  return {};
}

}  // namespace

std::string usual_cache_folder() {
  if (std::string chosen = environment("POCL_CACHE_DIR"); !chosen.empty()) return chosen;
  std::string base = environment("XDG_CACHE_HOME");
  if (base.empty()) base = environment("HOME").empty() ? "/tmp" : environment("HOME") + "/.cache";
  return base + "/pocl/kcache";
}

std::string cache_folder_problem(const std::string& folder) {
  // A driver makes the folder if it is missing, so the nearest one that exists is examined.
  std::filesystem::path existing = folder.starts_with('/') ? folder : "./" + folder;
  while (access(existing.c_str(), F_OK) != 0 && existing.has_parent_path() && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  const auto unwritable = [] { return fmt::format("cannot be written ({})", std::strerror(errno)); };
  std::string trial = existing / ".gpucensus-XXXXXX";
  if (mkdtemp(trial.data()) == nullptr) return unwritable();
  rmdir(trial.c_str());
  // A run under sudo can leave parts that belong to root.
  for (const std::string& part : Root("").list(folder)) {
    if (access((part + "/.").c_str(), W_OK) != 0 && errno == EACCES) return unwritable();
  }
  struct statvfs disk{};
  if (statvfs(existing.c_str(), &disk) != 0) return {};
  if ((disk.f_flag & ST_NOEXEC) != 0) return "is mounted noexec";
  const bool is_full = disk.f_blocks != 0 && std::uint64_t{disk.f_bavail} * disk.f_frsize < kCacheBytes;
  return is_full ? "is on a disk that is full, or nearly" : "";
}

bool has_system_linker() { return has_linker_in(kSystemPath, Root()); }

bool has_linker_on_path() { return has_linker_in(environment("PATH"), Root("")); }

std::optional<SetupProblem> low_process_limit() {
  if (auto limit = low_memory_limit()) return limit;
  return limit_below(RLIMIT_FSIZE, 'f', kCacheBytes);
}

std::optional<SetupProblem> address_space_limit() { return limit_below(RLIMIT_AS, 'v', UINT64_MAX); }

WorkerEnvironment::~WorkerEnvironment() {
  std::error_code ignored;
  if (!temporary_cache_.empty()) std::filesystem::remove_all(temporary_cache_, ignored);
}

void WorkerEnvironment::prepare() {
  if (temporary_cache_.empty() && !cache_folder_problem(usual_cache_folder()).empty()) {
    temporary_cache_ = make_temporary_cache();
  }
}

void WorkerEnvironment::apply() const {
  if (!has_linker_on_path()) {
    const std::string path = environment("PATH");
    setenv("PATH", fmt::format("{}{}{}", path, path.empty() ? "" : ":", kSystemPath).c_str(), 1);
  }
  if (!temporary_cache_.empty()) {
    for (const char* variable : {"POCL_CACHE_DIR", "XDG_CACHE_HOME"})
      setenv(variable, temporary_cache_.c_str(), 1);
  }
#ifdef M_ARENA_MAX
  if (low_memory_limit()) mallopt(M_ARENA_MAX, 1);  // each further arena would reserve 64 MiB
#endif
}

std::optional<SetupProblem> WorkerEnvironment::explain(std::string_view driver_words,
                                                       bool may_use_cache) const {
  // These are the C library's words for errors and signals.
  constexpr std::pair<const char*, Obstacle> kWordings[] = {
      {"No space left on device", Obstacle::disk_space},
      {"quota exceeded", Obstacle::disk_space},
      {"Read-only file system", Obstacle::cache_folder},
      {"Too many open files", Obstacle::process_limit},
      {"CPU time limit exceeded", Obstacle::process_limit}};
  if (std::optional<SetupProblem> limit = low_memory_limit()) return limit;
  if (std::optional<SetupProblem> limit = file_size_limit_behind(driver_words)) return limit;
  const std::string cache =
      cache_folder_problem(temporary_cache_.empty() ? usual_cache_folder() : temporary_cache_);
  if (may_use_cache && !cache.empty())
    return SetupProblem{Obstacle::cache_folder, "the folder for compiled kernels " + cache};
  if (contains(driver_words, "Final linking of kernel") && !has_linker_on_path() && !has_system_linker()) {
    return SetupProblem{Obstacle::linker, "the linker `ld` is not installed"};
  }
  for (const auto& [words, obstacle] : kWordings) {
    if (contains_ignoring_case(driver_words, words))
      return SetupProblem{obstacle, "the system refused the driver a resource"};
  }
  return std::nullopt;
}

}  // namespace gpucensus
