// Runs the probe under a script that cleans up after it, also if the link breaks.
#include "probe/remote/remote_survey.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "probe/host/shell.hpp"
#include "probe/remote/builds.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "probe/supervisor/process.hpp"
#include "schema/new_report.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// Without its link the probe ends at its next line of progress, and the shell, which traps that, goes on.
std::string survey_script(const std::string& folder, const std::vector<std::string>& arguments) {
  std::string probe = "echo $$ >pid && exec ./gpucensus run --json";
  for (const std::string& argument : arguments) probe += ' ' + shell_word(argument);
  return fmt::format("trap : HUP INT TERM PIPE; cd {0} && sh -c {1}; code=$?; cd /; rm -rf {0}; exit $code",
                     shell_word(folder), shell_word(probe));
}

std::function<bool()> patience_from_now() {
  return [start = std::chrono::steady_clock::now()] { return time_since(start) > std::chrono::seconds(15); };
}

void run_briefly(const Link& link, const std::string& script) {
  run_program({.words = link.shell(script), .detached = true, .gives_up = patience_from_now()});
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

  std::function<bool()> out_of_patience;
  const auto gives_up = [&] {
    if (interrupted() && !out_of_patience) {
      out_of_patience = patience_from_now();
      run_briefly(link,
                  fmt::format("cd {} && {{ test -s pid || sleep 1; kill $(cat pid); }}", shell_word(folder)));
    }
    return out_of_patience && out_of_patience();
  };
  const Finished run = run_program({.words = link.shell(survey_script(folder, job.arguments)),
                                    .detached = true,
                                    .on_message = [&](std::string_view line) { progress(trim(line)); },
                                    .gives_up = gives_up});
  // adb may give 0 for a shell that it lost.
  if (run.code == 0 && trim(run.output).ends_with("\n}")) return report_in(run.output);

  if (const std::string fault = link.fault(run); !fault.empty()) {
    throw std::runtime_error("the survey broke off: " + fault);
  }
  run_briefly(link, "rm -rf " + shell_word(folder));
  if (interrupted()) throw Interrupted();
  if (run.code == 0) return report_in(run.output);
  throw std::runtime_error(fmt::format("{} failed there, on {}: {}", binary, target, complaint_of(run)));
}

}  // namespace gpucensus
