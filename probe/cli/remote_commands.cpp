// `adb` and `ssh`: `run` on other machines.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <memory>

#include "probe/cli/delivery.hpp"
#include "probe/cli/progress.hpp"
#include "probe/cli/survey_options.hpp"
#include "probe/cli/test_findings.hpp"
#include "probe/host/root.hpp"
#include "probe/remote/adb.hpp"
#include "probe/remote/remote_survey.hpp"
#include "probe/remote/ssh.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using Links = std::vector<std::unique_ptr<Link>>;

struct RemoteRun {
  SurveyOptions survey;
  RemoteJob job;
  Delivery delivery;
};

// The survey's options are checked here, and passed on as they were typed.
void add_remote_options(std::vector<Option>& options, RemoteRun& run) {
  options.push_back({"--binary", "FILE", "Copy this build of the probe", [&run](const std::string& path) {
                       if (!std::filesystem::is_regular_file(path))
                         throw UsageError("there is no file " + path);
                       run.job.binary = path;
                     }});
  for (Option option : survey_options(run.survey)) {
    option.take = [&run, name = option.names, check = option.take](const std::string& value) {
      check(value);
      run.job.suite = run.survey.suite.checked;
      if (name != "--suite") run.job.arguments.insert(run.job.arguments.end(), {name, value});
    };
    options.push_back(option);
  }
  options.push_back(keep_option(run.job.keep_folder));
  add_delivery_options(options, run.delivery);
}

std::string fit_for_file_name(std::string serial) {
  std::ranges::replace_if(serial, [](char c) { return c == '/' || c == ':'; }, '_');
  return serial;
}

// Surveys all the machines at once, and returns when every one has ended. Each adds to its own findings.
std::vector<std::future<Report>> survey_each(const Links& links, const RemoteJob& job, bool is_group,
                                             std::vector<std::string>& findings) {
  const InterruptWatch watch;
  ProgressBoard board(links.size());
  std::vector<std::future<Report>> outcomes;
  outcomes.reserve(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    outcomes.push_back(std::async(std::launch::async, [&, i] {
      RemoteJob its_job = job;
      if (is_group && job.keep_folder)
        its_job.keep_folder = *job.keep_folder + '/' + fit_for_file_name(links[i]->name());
      return survey_remote(*links[i], its_job, [&](std::string_view line) {
        if (line.starts_with(kFindingMark)) {
          findings[i] +=
              fmt::format("{}{}\n", is_group ? printable(links[i]->name()) + ' ' : "", printable(line));
        } else {
          board.show(i, fmt::format("{}: {}", links[i]->name(), trim(line)));
        }
      });
    }));
  }
  for (const auto& outcome : outcomes) outcome.wait();
  return outcomes;
}

// phones.json becomes phones-SERIAL.json.
std::string file_for_one(std::filesystem::path file, const std::string& serial) {
  return file.replace_filename(
      fmt::format("{}-{}{}", file.stem().string(), fit_for_file_name(serial), file.extension().string()));
}

// The table has a column for each device.
std::string format_side_by_side(const std::vector<Report>& reports, const SurveyOptions& survey) {
  std::vector<Row> rows(2, Row(2));
  for (const WorkloadInfo* workload : survey.workloads) {
    rows.push_back({{std::string(workload->name)}, {std::string(name_of(workload->unit)), Style::dim}});
  }
  for (const std::size_t index : survey.suite.tests) {
    const Suite& suite = survey.suite.checked->suite;
    const SuiteTest& test = suite.tests[index];
    rows.push_back({{suite.name + '/' + test.name}, {test.kernel.empty() ? "" : "ms", Style::dim}});
  }
  for (const Report& report : reports) {
    for (const Device& device : report.devices) {
      rows[0].push_back({report.host.model, Style::bold, true});
      rows[1].push_back({device.name, Style::plain, true});
      for (Row& row : std::span(rows).subspan(2)) {
        const auto result = std::ranges::find(device.results, row[0].text, &Result::workload);
        row.push_back(result == device.results.end() ? Cell{}
                      : result->value                ? Cell{format_figure(*result->value), Style::plain, true}
                                                     : status_cell(result->status));
      }
    }
  }
  return rows[0].size() < 4 ? "" : "Side by side\n" + format_table(rows, Palette(stdout));
}

// One machine's failure costs the others nothing.
int run_remotely(const Links& links, const RemoteRun& run, bool is_group) {
  survive_closed_pipe(run.delivery);
  prepare_keep_folder(run.job.keep_folder, run.survey);
  std::vector<std::string> findings(links.size());
  std::vector<std::future<Report>> outcomes = survey_each(links, run.job, is_group, findings);
  std::vector<Report> reports;
  int code = 0;
  for (std::size_t i = 0; i < links.size(); ++i) {
    print_findings(findings[i]);
    try {
      const Report& report = reports.emplace_back(outcomes[i].get());
      Delivery delivery = run.delivery;
      if (is_group && delivery.output) delivery.output = file_for_one(*delivery.output, links[i]->name());
      code =
          std::max(code, deliver(report, delivery, Listing::results, run.survey.devices.number.value_or(0)));
      if (is_group && !delivery.json) print("\n");
    } catch (const std::exception& error) {
      print_error(fmt::format("{}: {}", links[i]->name(), error.what()));
      code = std::max(code, exit_code_for(error));
    }
  }
  if (is_group && !run.delivery.json) print(format_side_by_side(reports, run.survey));
  return code;
}

Links choose_phones(std::string serial, bool all) {
  if (all && !serial.empty()) throw UsageError("--serial and --all exclude each other");
  if (!all && serial.empty()) serial = environment("ANDROID_SERIAL");
  const std::vector<std::string> serials = serial.empty() ? attached_serials() : std::vector{serial};
  if (serials.empty()) {
    throw std::runtime_error(
        "no device is attached. Plug one in, and turn on USB debugging in its developer options");
  }
  if (serials.size() > 1 && !all) {
    throw UsageError(fmt::format("several devices are attached ({}): choose one with --serial, or take --all",
                                 fmt::join(serials, ", ")));
  }
  Links links;
  for (const std::string& one : serials) links.push_back(adb_link(one));
  return links;
}

}  // namespace

Command adb_command() {
  struct State : RemoteRun {
    std::string serial;
    bool all = false;
  };
  const auto state = std::make_shared<State>();
  std::vector<Option> options{
      {"-s,--serial", "SERIAL", "Survey this device, by its name in `adb devices`", store(state->serial)},
      {"--all", "", "Survey every attached device at once; -o adds each one's serial number",
       set(state->all)}};
  add_remote_options(options, *state);
  return {"adb", "Survey an Android device that is attached to this machine", options, [state] {
            if (state->all && !state->delivery.label.empty()) {
              throw UsageError("--label names one unit, so it cannot go with --all");
            }
            return run_remotely(choose_phones(state->serial, state->all), *state, state->all);
          }};
}

Command ssh_command() {
  struct State : RemoteRun {
    std::string host;
    std::vector<std::string> ssh_options;
  };
  const auto state = std::make_shared<State>();
  std::vector<Option> options{{"HOST", "", "As ssh takes it: a name, user@name or ssh://user@name:port",
                               store(state->host), Count::required},
                              {"--ssh-option", "KEY=VALUE", "A setting for ssh, such as IdentityFile=FILE",
                               append(state->ssh_options), Count::any}};
  add_remote_options(options, *state);
  return {"ssh", "Survey a board or a computer over ssh", options, [state] {
            Links links;
            links.push_back(ssh_link(state->host, state->ssh_options));
            return run_remotely(links, *state, false);
          }};
}

}  // namespace gpucensus
