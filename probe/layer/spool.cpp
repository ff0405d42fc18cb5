// Keeps a capture within its limits. A launch's folder is named NUMBER-KERNEL_ID-LAUNCH_ID-BYTES, so the
// listing alone tells every process what has been recorded.
#include "probe/layer/spool.hpp"

#include <sys/file.h>

#include <fstream>

#include "probe/layer/driver.hpp"
#include "schema/text.hpp"

namespace gpucensus::layer {
namespace {

using std::to_string;

std::string json_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

struct Tally {
  std::size_t last_number = 1'000'000;  // so that all numbers have one length, and sort as text
  std::size_t launches = 0;
  std::size_t of_kernel = 0;
  std::uint64_t size_bytes = 0;
  bool has_launch = false;
};

Tally tally_launches(const std::filesystem::path& folder, const std::string& kernel_id,
                     const std::string& launch_id) {
  Tally tally;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    tally.last_number = std::max<std::size_t>(tally.last_number, std::stoul(name));
    ++tally.launches;
    if (contains(name, '-' + kernel_id + '-')) ++tally.of_kernel;
    if (contains(name, '-' + launch_id + '-')) tally.has_launch = true;
    tally.size_bytes += std::stoull(name.substr(name.rfind('-') + 1));
  }
  return tally;
}

}  // namespace

std::string text_id(const std::string& text) { return to_string(std::hash<std::string>()(text)); }

void save(const std::filesystem::path& path, const std::string& bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
    throw Unrecordable("its record could not be written; is the disk full?");
}

Spool::Spool(std::filesystem::path folder)
    : folder_(std::move(folder)), limits_(nlohmann::json::parse(std::ifstream(folder_ / kLimitsFile))) {
  save(folder_ / kLoadedFile, "");
}

bool Spool::wants(const std::string& kernel) const {
  return limits_.kernels.empty() || std::ranges::count(limits_.kernels, kernel) != 0;
}

std::optional<std::filesystem::path> Spool::claim(const RecordedLaunch& launch, const Unit& source) {
  const std::string description = json_text(launch);
  const std::string launch_id = text_id(description);
  const std::lock_guard among_threads(mutex_);
  if (known_.contains(launch_id)) return {};

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> among_processes(
      std::fopen((folder_ / kLimitsFile).c_str(), "r+e"), [](std::FILE* file) {
        flock(fileno(file), LOCK_UN);  // closing would not do it if the program had forked meanwhile
        return std::fclose(file);
      });
  if (!among_processes || flock(fileno(among_processes.get()), LOCK_EX) != 0)
    throw Unrecordable("the capture's folder could not be locked");

  const std::string kernel_id = text_id(launch.source_id + launch.options + ' ' + launch.kernel);
  const Tally tally = tally_launches(folder_ / kLaunchesFolder, kernel_id, launch_id);
  if (tally.has_launch) {
    known_.insert(launch_id);
    return {};
  }
  std::uint64_t size_bytes = 0;
  for (const RecordedMemory& memory : launch.memories) size_bytes += std::uint64_t{2} * memory.size_bytes;
  if (tally.of_kernel >= limits_.launches_per_kernel) {
    throw Unrecordable("its distinct launches after the first " + to_string(limits_.launches_per_kernel) +
                       "; --per-kernel raises the limit");
  }
  if (tally.launches >= CaptureLimits::kMostLaunches) {
    throw Unrecordable("a capture holds at most " + to_string(CaptureLimits::kMostLaunches) +
                       " launches; --kernel chooses among them");
  }
  if (tally.size_bytes + size_bytes > std::uint64_t{limits_.size_mib} << 20) {
    throw Unrecordable("its memory would take the capture past " + to_string(limits_.size_mib) +
                       " MiB; --max-mib raises the limit");
  }

  std::filesystem::path folder =
      folder_ / kLaunchesFolder /
      (to_string(tally.last_number + 1) + '-' + kernel_id + '-' + launch_id + '-' + to_string(size_bytes));
  std::filesystem::create_directories(folder / kSourceFolder);
  save(folder / kSourceFolder / kMainSource, source.text);
  for (const auto& [name, text] : source.headers) save(folder / kSourceFolder / name, text);
  save(folder / kLaunchFile, description);
  return folder;
}

void Spool::give_up(const std::filesystem::path& launch_folder) {
  const std::lock_guard lock(mutex_);
  std::error_code ignored;
  std::filesystem::remove_all(launch_folder, ignored);
  known_.clear();
}

void Spool::leave_out(const LeftOut& what) {
  const std::string text = json_text(what);
  const std::lock_guard lock(mutex_);
  if (known_.insert(text_id(text)).second) std::ofstream(folder_ / kLeftOutFolder / text_id(text)) << text;
}

}  // namespace gpucensus::layer
