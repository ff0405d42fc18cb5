// `check`: whether a report's device, or this machine, meets a set of rules.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "probe/cli/survey_options.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/cli/test_findings.hpp"
#include "probe/files/files.hpp"
#include "schema/json.hpp"
#include "schema/report_json.hpp"
#include "schema/verdict/verdict.hpp"

namespace gpucensus {
namespace {

// Both in the order of Verdict.
constexpr std::array kExitCodes{0, 3, 1};
constexpr std::array kStyles{Style::good, Style::caution, Style::bad};

struct CheckOptions {
  std::vector<std::string> require;
  std::vector<std::string> profiles;
  std::optional<std::string> report;
  SurveyOptions survey;
  std::optional<std::string> keep_folder;
  bool json = false;
};

Profile load_profile(const std::string& name) {
  const bool is_file = name == "-" || name.ends_with(".json") || std::filesystem::exists(name);
  return is_file ? parse_profile(read_file(name, kMaxReportBytes)) : shipped_profile(name);
}

std::vector<Rule> load_rules(const CheckOptions& options) {
  std::vector<std::string> texts;
  for (const std::string& name : options.profiles)
    std::ranges::move(load_profile(name).require, std::back_inserter(texts));
  texts.insert(texts.end(), options.require.begin(), options.require.end());
  if (texts.empty()) throw UsageError("there is nothing to check: give --require RULE or --profile NAME");
  const std::shared_ptr<const CheckedSuite>& suite = options.survey.suite.checked;
  return parse_rules(texts, Scope::gpus, suite ? WorkloadSet({&suite->listing, 1}) : WorkloadSet());
}

// Runs the workloads and tests that the rules name. Workloads are joined by vector_add, because a device on
// which one fails and no kernel has passed is broken.
Report survey_for(const std::vector<Rule>& rules, const CheckOptions& check) {
  const auto is_named = [&](std::string_view name) {
    return std::ranges::any_of(rules, [&](const Rule& rule) { return rule.names(name); });
  };
  SurveyOptions options = check.survey;
  const bool names_workload = std::ranges::any_of(kWorkloads, is_named, &WorkloadInfo::name);
  for (const WorkloadInfo& workload : kWorkloads) {
    if (is_named(workload.name) || (names_workload && workload.name == "vector_add"))
      options.workloads.push_back(&workload);
  }
  std::erase_if(options.suite.tests, [&](std::size_t index) {
    const Suite& suite = options.suite.checked->suite;
    return !is_named(suite.name + '/' + suite.tests[index].name);
  });
  return survey_here(options, check.keep_folder);
}

std::string as_text(const ReportDecision& result, const std::vector<Rule>& rules) {
  const Palette palette(stdout);
  const auto cell = [](Verdict verdict) {
    return Cell{std::string(name_of(verdict)), kStyles[static_cast<std::size_t>(verdict)]};
  };
  const Cell verdict = cell(result.decision.verdict);
  const auto& device = result.device;
  const std::string subject =
      device ? fmt::format("{} ({}): ", device->description.name, name_of(device->description.api)) : "";
  std::string headline =
      fmt::format("{}: {}\n", palette(verdict.text, verdict.style), palette(subject + result.reason));
  if (!device) return headline;

  std::vector<Row> rows;
  rows.reserve(rules.size());
  for (const Rule& rule : rules)
    rows.push_back({cell(evaluate(rule, *device)), {rule.text}, {describe(rule, *device), Style::dim}});
  return headline + format_table(rows, palette);
}

std::string as_json(const ReportDecision& result) {
  const Rule* rule = result.decision.rule;
  return dump_json({{"verdict", name_of(result.decision.verdict)},
                    {"device", result.device ? Json(result.device->description.name) : Json()},
                    {"rule", rule ? Json(rule->text) : Json()},
                    {"reason", result.reason}}) +
         '\n';
}

int check(const CheckOptions& options) {
  const std::vector<Rule> rules = load_rules(options);
  if (options.report && (options.survey.devices.api || options.survey.devices.number)) {
    throw UsageError("--api and --device choose what to probe; with a report, use a rule such as api=cuda");
  }
  if (options.report && options.keep_folder)
    throw UsageError("--keep saves what a run gives, so it cannot go with a report");
  const Report report = options.report ? read_report(*options.report) : survey_for(rules, options);
  const ReportDecision result = judge(rules, report);
  print(options.json ? as_json(result) : as_text(result, rules));
  if (result.device && result.decision.rule && result.decision.rule->text == "type=gpu") {
    print_error(fmt::format("there is no GPU here; to judge this device, add --require type={}",
                            name_of(result.device->description.type)));
  }
  return kExitCodes[static_cast<std::size_t>(result.decision.verdict)];
}

}  // namespace

Command check_command() {
  const auto state = std::make_shared<CheckOptions>();
  std::string profiles;
  for (const Profile& profile : shipped_profiles()) profiles += ", " + profile.id;
  std::vector<Option> options{
      {"REPORT", "", "A report's file, or - for standard input. Without it, this machine is probed",
       store(state->report)},
      {"--require", "RULE", "As in 'version>=1.2', ext:cl_khr_fp16, median3=ok or 'fp32>=500'",
       append(state->require), Count::any},
      {"--profile", "FILE", "A file of rules, or one of" + profiles.substr(1), append(state->profiles),
       Count::any},
      {"--json", "", "Print the verdict as JSON", set(state->json)},
      suite_option(state->survey, "A suite whose tests the rules name, as in 'camera/*=ok'"),
      keep_option(state->keep_folder)};
  std::ranges::move(device_options(state->survey), std::back_inserter(options));
  return {"check", "Hold a device to rules; exits 0 for yes, 1 for no and 3 for unknown", options, [state] {
            try {
              return check(*state);
            } catch (const std::runtime_error& error) {
              throw UsageError(error.what());  // 1 would read as "no"
            }
          }};
}

}  // namespace gpucensus
