// Records, drafts, replays and publishes, in a work folder that is removed whatever happens.
#include "probe/capture/capture.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "probe/capture/trials.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/suite.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// It lies within the suite's folder, so that files are moved and not copied.
class WorkFolder {
 public:
  explicit WorkFolder(const std::filesystem::path& suite_folder) : path_(suite_folder / ".capturing") {
    namespace fs = std::filesystem;
    if (fs::exists(suite_folder) && !(fs::is_directory(suite_folder) && fs::is_empty(suite_folder))) {
      throw std::invalid_argument(fmt::format(
          "{} exists and is not an empty folder. Capture replaces nothing: remove it, or name another",
          suite_folder.string()));
    }
    std::error_code error;
    made_suite_folder_ = fs::create_directories(suite_folder, error);
    if (!error && mkdir(path_.c_str(), 0700) != 0) error.assign(errno, std::generic_category());
    if (error) throw std::system_error(error, "cannot write to " + suite_folder.string());
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    if (made_suite_folder_) std::filesystem::remove(path_.parent_path(), ignored);  // only if it is empty
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  bool made_suite_folder_ = false;
};

// Tests are named after their kernels: `blur`, then `blur-2`.
std::vector<Draft> draft_tests(ProgramRecord& recording, Staging& staging) {
  std::vector<Draft> drafts;
  std::map<std::string, int> counts;
  for (const SpooledLaunch& spooled : recording.launches) {
    if (interrupted()) throw Interrupted();
    std::string name = as_suite_name(spooled.launch.kernel);
    if (const int count = ++counts[name]; count > 1) name += fmt::format("-{}", count);
    try {
      drafts.push_back(draft_test(spooled, name, staging));
    } catch (const std::runtime_error& reason) {
      recording.left_out.push_back({name, reason.what()});
    }
    std::filesystem::remove_all(spooled.folder);
  }
  return drafts;
}

}  // namespace

std::string as_suite_name(std::string_view text) {
  std::string name = is_suite_name(text.substr(0, 1)) ? "" : "_";
  for (const char c : text) name += is_suite_name(std::string{'_', c}) ? c : '_';
  return name.substr(0, kMaxSuiteName - std::size("-256"));
}

Captured capture(const CaptureRequest& request,
                 const std::function<void(const ProgramRecord&)>& on_recorded) {
  const std::filesystem::path layer = find_layer();
  const WorkFolder work(request.folder);
  Captured captured{record_program(request.words, layer, work.path() / "spool", request.limits)};
  on_recorded(captured.recording);

  const InterruptWatch watch;
  Staging staging(work.path() / "staged");
  captured.tests =
      keep_replaying_tests(draft_tests(captured.recording, staging), staging, captured.recording.left_out);
  if (!captured.tests.empty()) staging.publish({request.suite_name, captured.tests}, request.folder);
  return captured;
}

}  // namespace gpucensus
