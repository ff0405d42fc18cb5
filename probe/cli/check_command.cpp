// `check`: whether a report's device, or this machine, meets a set of rules.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "probe/cli/progress.hpp"
#include "probe/cli/survey_options.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/files/files.hpp"
#include "schema/json.hpp"
#include "schema/report_json.hpp"
#include "schema/rules/rules.hpp"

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
  return parse_rules(texts, Scope::gpus);
}

// Runs only the workloads that the rules name.
Report survey_for(const std::vector<Rule>& rules, SurveyOptions options) {
  for (const WorkloadInfo& workload : kWorkloads) {
    const auto names_it = [&](const Rule& rule) {
      return std::ranges::count(rule.terms, &workload, &Term::workload) > 0;
    };
    if (std::ranges::any_of(rules, names_it)) options.workloads.push_back(&workload);
  }
  const ProgressLine progress;
  return survey(options, std::cref(progress));
}

std::string as_text(const ReportDecision& decision, const std::vector<Rule>& rules, const Host& host) {
  const Palette palette(stdout);
  const auto cell = [](Verdict verdict) {
    return Cell{std::string(name_of(verdict)), kStyles[static_cast<std::size_t>(verdict)]};
  };
  const Cell verdict = cell(decision.verdict);
  const Device* device = decision.device;
  const std::string subject = device ? fmt::format("{} ({}): ", device->name, name_of(device->api)) : "";
  std::string headline =
      fmt::format("{}: {}\n", palette(verdict.text, verdict.style), palette(subject + decision.reason));
  if (!device) return headline;

  const DeviceEvidence evidence(*device, host);
  std::vector<Row> rows;
  rows.reserve(rules.size());
  for (const Rule& rule : rules)
    rows.push_back({cell(evaluate(rule, evidence)), {rule.text}, {describe(rule, evidence), Style::dim}});
  return headline + format_table(rows, palette);
}

std::string as_json(const ReportDecision& decision) {
  return fmt::format("{{\"verdict\": \"{}\", \"device\": {}, \"rule\": {}, \"reason\": {}}}\n",
                     name_of(decision.verdict), decision.device ? dump_json(decision.device->name) : "null",
                     decision.rule ? dump_json(decision.rule->text) : "null", dump_json(decision.reason));
}

int check(const CheckOptions& options) {
  const std::vector<Rule> rules = load_rules(options);
  if (options.report && (options.survey.devices.api || options.survey.devices.number)) {
    throw UsageError("--api and --device choose what to probe; with a report, use a rule such as api=cuda");
  }
  const Report report = options.report ? read_report(*options.report) : survey_for(rules, options.survey);
  const ReportDecision decision = decide(rules, report);
  print(options.json ? as_json(decision) : as_text(decision, rules, report.host));
  if (decision.device && decision.device->type != DeviceType::gpu && decision.rule &&
      decision.rule->text == "type=gpu") {
    print_error("there is no GPU here; to judge this device, add --require type=" +
                std::string(name_of(decision.device->type)));
  }
  return kExitCodes[static_cast<std::size_t>(decision.verdict)];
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
      {"--json", "", "Print the verdict as JSON", set(state->json)}};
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
