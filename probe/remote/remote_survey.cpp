// Runs the probe under a script that cleans up after it, also if the link breaks.
#include "probe/remote/remote_survey.hpp"

#include <fmt/core.h>

#include <chrono>
#include <filesystem>
#include <fstream>

#include "probe/files/files.hpp"
#include "probe/host/shell.hpp"
#include "probe/remote/archive.hpp"
#include "probe/remote/builds.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/new_report.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// On standard output, the archive of kept files follows the report and this line.
constexpr std::string_view kKeptMark = "gpucensus-kept-files\n";

// If the link breaks, the probe dies at its next line of progress. The shell traps the signals and cleans up.
std::string survey_script(const std::string& folder, const RemoteJob& job) {
  // With TMPDIR set, a temporary kernel cache is removed with the folder.
  std::string probe = "echo $$ >pid && export TMPDIR=\"$PWD\" && exec ./gpucensus run --json";
  for (const std::string& argument : job.arguments) probe += ' ' + shell_word(argument);
  if (job.suite) probe += " --suite " + shell_word("suite/" + job.suite->path.filename().string());
  if (job.keep_folder) probe += " --keep kept";
  std::string steps = "sh -c " + shell_word(probe);
  if (job.suite) steps = "mkdir suite && (cd suite && tar -xof ../suite.tar) && rm suite.tar && " + steps;
  if (job.keep_folder) steps += fmt::format(" && echo {} && (cd kept && tar -cf - .)", trim(kKeptMark));
  return fmt::format("trap : HUP INT TERM PIPE; cd {0} && {1}; code=$?; cd /; rm -rf {0}; exit $code",
                     shell_word(folder), steps);
}

// Returns a function that says whether the time allowed for cleaning up has passed.
std::function<bool()> start_cleanup_timer() {
  const auto due = std::chrono::steady_clock::now() + std::chrono::seconds(15);
  return [due] { return std::chrono::steady_clock::now() > due; };
}

void run_briefly(const Link& link, const std::string& script) {
  run_program({.words = link.shell(script), .detached = true, .should_stop = start_cleanup_timer()});
}

void upload_suite(Link& link, const CheckedSuite& suite, const std::string& folder) {
  try {
    const TemporaryFolder scratch;
    pack_suite(suite, scratch.path() / "suite.tar");
    link.upload(scratch.path() / "suite.tar", folder + "/suite.tar");
  } catch (const std::runtime_error&) {
    run_briefly(link, "rm -rf " + shell_word(folder));
    throw;
  }
}

// Runs the survey's script with its output in a file, and unpacks the kept files from that. The output that
// is returned ends before them.
Finished run_and_keep(Invocation invocation, const std::string& keep_folder) {
  const TemporaryFolder scratch;
  invocation.output_file = scratch.path() / "output";
  Finished run = run_program(invocation);
  std::ifstream file(invocation.output_file, std::ios::binary);
  run.output.resize(2 * kMaxReportBytes);
  run.output.resize(static_cast<std::size_t>(file.read(run.output.data(), std::ssize(run.output)).gcount()));
  if (const std::size_t mark = run.output.find(kKeptMark); mark != std::string::npos) {
    run.output.resize(mark);
    if (run.code == 0) unpack_kept(invocation.output_file, mark + kKeptMark.size(), keep_folder);
  }
  return run;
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
  if (job.suite) {
    progress("copying the suite");
    upload_suite(link, *job.suite, folder);
  }

  std::function<bool()> is_cleanup_overdue;
  const auto should_stop = [&] {
    if (interrupted() && !is_cleanup_overdue) {
      is_cleanup_overdue = start_cleanup_timer();
      run_briefly(link,
                  fmt::format("cd {} && {{ test -s pid || sleep 1; kill $(cat pid); }}", shell_word(folder)));
    }
    return is_cleanup_overdue && is_cleanup_overdue();
  };
  const Invocation survey{.words = link.shell(survey_script(folder, job)),
                          .detached = true,
                          .on_message = [&](std::string_view line) { progress(line); },
                          .should_stop = should_stop};
  const Finished run = job.keep_folder ? run_and_keep(survey, *job.keep_folder) : run_program(survey);
  // adb may give 0 for a shell that it lost.
  if (run.code == 0 && trim(run.output).ends_with("\n}")) return report_in(run.output);

  if (const std::string fault = link.fault(run); !fault.empty()) {
    throw std::runtime_error("the survey broke off: " + fault);
  }
  run_briefly(link, "rm -rf " + shell_word(folder));
  if (interrupted()) throw Interrupted();
  if (run.code == 0) return report_in(run.output);
  constexpr std::string_view kErrorStart = "gpucensus: ";
  if (const std::size_t at = run.messages.rfind(kErrorStart);
      job.suite && run.code == 2 && at != std::string::npos)
    throw InvalidSuite(std::string(trim(run.messages.substr(at + kErrorStart.size()))));
  throw std::runtime_error(fmt::format("{} failed there, on {}: {}", binary, target, error_text(run)));
}

}  // namespace gpucensus
