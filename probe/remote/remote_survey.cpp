// Runs the probe under a script that cleans up after it, also if the link breaks.
#include "probe/remote/remote_survey.hpp"

#include <fmt/core.h>

#include <chrono>
#include <filesystem>

#include "probe/host/shell.hpp"
#include "probe/remote/builds.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/new_report.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// If the link breaks, the probe dies at its next line of progress. The shell traps the signals and cleans up.
std::string survey_script(const std::string& folder, const std::vector<std::string>& arguments) {
  // With TMPDIR set, a temporary kernel cache is removed with the folder.
  std::string probe = "echo $$ >pid && export TMPDIR=\"$PWD\" && exec ./gpucensus run --json";
  for (const std::string& argument : arguments) probe += ' ' + shell_word(argument);
  return fmt::format("trap : HUP INT TERM PIPE; cd {0} && sh -c {1}; code=$?; cd /; rm -rf {0}; exit $code",
                     shell_word(folder), shell_word(probe));
}

// Returns a function that says whether the time allowed for cleaning up has passed.
std::function<bool()> start_cleanup_timer() {
  const auto due = std::chrono::steady_clock::now() + std::chrono::seconds(15);
  return [due] { return std::chrono::steady_clock::now() > due; };
}

void run_briefly(const Link& link, const std::string& script) {
  run_program({.words = link.shell(script), .detached = true, .should_stop = start_cleanup_timer()});
}

// The report is the last thing printed; a login script may have come first.
Report report_in(std::string_view output) {
  const std::size_t start = output.rfind("\n{");
  try {
    return read_json(output.substr(start == output.npos ? 0 : start));
  } catch (const InvalidReport& nonsense) {
    throw std::runtime_error(fmt::format("what came back is no report ({})", nonsense.what()));
  }
}

}  // namespace

Report survey_remote(Link& link, const RemoteJob& job,
                     const std::function<void(std::string_view)>& progress) {
  const std::string target = link.target();
  const std::string binary = job.binary ? *job.binary : find_build(target);
  progress("copying " + binary);
  const std::string folder = link.install(std::filesystem::absolute(binary), "gpucensus-" + new_report().id);

  std::function<bool()> is_cleanup_overdue;
  const auto should_stop = [&] {
    if (interrupted() && !is_cleanup_overdue) {
      is_cleanup_overdue = start_cleanup_timer();
      run_briefly(link,
                  fmt::format("cd {} && {{ test -s pid || sleep 1; kill $(cat pid); }}", shell_word(folder)));
    }
    return is_cleanup_overdue && is_cleanup_overdue();
  };
  const Finished run = run_program({.words = link.shell(survey_script(folder, job.arguments)),
                                    .detached = true,
                                    .on_message = [&](std::string_view line) { progress(trim(line)); },
                                    .should_stop = should_stop});
  // adb may give 0 for a shell that it lost.
  if (run.code == 0 && trim(run.output).ends_with("\n}")) return report_in(run.output);

  if (const std::string fault = link.fault(run); !fault.empty()) {
    throw std::runtime_error("the survey broke off: " + fault);
  }
  run_briefly(link, "rm -rf " + shell_word(folder));
  if (interrupted()) throw Interrupted();
  if (run.code == 0) return report_in(run.output);
  throw std::runtime_error(fmt::format("{} failed there, on {}: {}", binary, target, error_text(run)));
}

}  // namespace gpucensus
