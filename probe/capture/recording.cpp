// Prepares the spool and the program's environment, and waits for the program.
#include "probe/capture/recording.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <set>
#include <thread>

#include "probe/files/files.hpp"
#include "probe/host/process.hpp"
#include "probe/host/root.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

namespace fs = std::filesystem;

void set_capture_environment(const fs::path& layer, const fs::path& spool) {
  const std::string others = environment("OPENCL_LAYERS");
  setenv("OPENCL_LAYERS", (others.empty() ? layer.string() : others + ':' + layer.string()).c_str(), 1);
  setenv(kSpoolVariable, spool.c_str(), 1);
  // A program that comes from one of these caches has no source.
  setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", 1);
  setenv("PYOPENCL_NO_CACHE", "1", 1);
}

// Ctrl-C reaches the program too, which gets some time to end in its own way.
std::string wait_for_program(ChildProcess& child) {
  using namespace std::chrono_literals;
  std::optional<int> status;
  while (!(status = child.wait()) && !interrupted()) std::this_thread::sleep_for(10ms);
  if (interrupted()) {
    child.wait(3s);
    return {};
  }
  if (WIFSIGNALED(*status))
    return fmt::format("was ended by signal {} ({})", WTERMSIG(*status), strsignal(WTERMSIG(*status)));
  return WEXITSTATUS(*status) == 0 ? "" : fmt::format("exited with status {}", WEXITSTATUS(*status));
}

std::string run_under_layer(const std::vector<std::string>& words, const fs::path& layer,
                            const fs::path& spool) {
  const InterruptWatch watch;
  Pipe start_error;
  ChildProcess child([&] {
    set_capture_environment(layer, spool);
    replace_process(words);
    dprintf(start_error.writer.get(), "%s", std::strerror(errno));
  });
  std::string failure = wait_for_program(child);
  if (const std::string cause = start_error.read_available(); !cause.empty())
    throw std::runtime_error(fmt::format("cannot run {}: {}", words[0], cause));
  return failure;
}

std::set<fs::path> sorted_entries(const fs::path& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

// A crash may have come while the file was being written.
template <class Record>
std::optional<Record> read_record(const fs::path& path) {
  constexpr std::size_t kLargestRecord = std::size_t{16} << 20;
  try {
    return parse_json(read_file(path, kLargestRecord)).get<Record>();
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

fs::path find_layer() {
  constexpr std::string_view kName = "capture-layer.so";
  const fs::path beside = fs::read_symlink("/proc/self/exe").parent_path() / kName;
  const fs::path installed = beside.parent_path().parent_path() / "lib/gpucensus" / kName;
  for (const fs::path& path : {beside, installed}) {
    if (!fs::is_regular_file(path)) continue;
    if (contains(path.string(), ":"))
      throw std::runtime_error(
          fmt::format("a loader cannot take {}, since its path has a colon", path.string()));
    return path;
  }
  throw std::runtime_error(fmt::format(
      "capture needs its layer, which is neither {} nor {}. The packages hold it, and so does a build with "
      "-DGPUCENSUS_LAYER=ON",
      installed.string(), beside.string()));
}

ProgramRecord record_program(const std::vector<std::string>& words, const fs::path& layer,
                             const fs::path& spool, const CaptureLimits& limits) {
  fs::create_directories(spool / kLaunchesFolder);
  fs::create_directories(spool / kLeftOutFolder);
  write_file(spool / kLimitsFile, dump_json(limits));

  ProgramRecord recording{run_under_layer(words, layer, fs::absolute(spool))};
  recording.layer_loaded = fs::exists(spool / kLoadedFile);
  for (const fs::path& folder : sorted_entries(spool / kLaunchesFolder)) {
    if (const auto launch = read_record<RecordedLaunch>(folder / kLaunchFile))
      recording.launches.push_back({*launch, folder});
  }
  for (const fs::path& file : sorted_entries(spool / kLeftOutFolder)) {
    if (const auto left_out = read_record<LeftOut>(file)) recording.left_out.push_back(*left_out);
  }
  return recording;
}

}  // namespace gpucensus
