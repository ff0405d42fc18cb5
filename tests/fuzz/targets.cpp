// The readers of untrusted input, each with what it promises.
#include "tests/fuzz/targets.hpp"

#include <stdexcept>

#include "schema/display.hpp"
#include "schema/identity/driver.hpp"
#include "schema/identity/identity.hpp"
#include "schema/import/import.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "schema/verdict/verdict.hpp"
#include "schema/version.hpp"

namespace gpucensus {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

void judge(const std::vector<std::string>& texts, const Report& report) {
  const std::vector<Rule> rules = parse_rules(texts, Scope::gpus);
  const ReportDecision decision = gpucensus::judge(rules, report);
  promise(!decision.reason.empty(), "every verdict has a reason");
  promise(decision.decision.verdict != Verdict::yes || decision.device, "a yes names its device");
}

void describe(const Host& host, const Device& device) {
  const std::string id = identify(host, device).id;
  promise(!id.empty() && id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == id.npos,
          "an entry's id is safe in a URL");
  const std::string version = driver_of(device).release.text;
  promise(std::is_lt(compare_versions(version, device.version)) ==
              std::is_gt(compare_versions(device.version, version)),
          "two versions have one order");
  std::string shown = host_line(host) + conditions_line(host) + device_line(device);
  for (const auto& [name, value] : device.properties) shown += format_property(name, value);
  for (const Result& result : device.results) shown += result_notes(result.metrics, result.detail);
}

void use(const Report& report) {
  for (const Device& device : report.devices) describe(report.host, device);
  const std::string text = write_json(report);
  promise(text.size() > kMaxReportBytes || write_json(read_json(text)) == text,
          "a report reads back as it was written");
  for (const Profile& profile : shipped_profiles()) judge(profile.require, report);
  judge({"driver>=1.2|CL_DEVICE_MAX_WORK_ITEM_SIZES>1|CL_DEVICE_TYPE=CL_DEVICE_TYPE_GPU|CL_DEVICE_NAME~a"},
        report);
}

bool fuzz_report(std::string_view input) {
  Report report;
  try {
    report = read_json(input);
  } catch (const InvalidReport&) {
    return false;
  }
  use(report);
  return true;
}

bool fuzz_import(std::string_view input) {
  Report report;
  try {
    report = import_report(input);
  } catch (const InvalidImport&) {
    return false;
  }
  promise(std::ranges::all_of(report.devices, [](const Device& device) { return device.results.empty(); }),
          "an import has no results");
  use(report);
  return true;
}

// A profile, or one rule a line.
bool fuzz_rules(std::string_view input) {
  static const Report report = [] {
    Device device{
        .name = "GPU", .driver = "r40.1", .version = "3.0", .compute_units = 4, .app_loadable = true};
    device.extensions = {"cl_khr_fp16"};
    device.properties = {{"CL_DEVICE_MAX_WORK_ITEM_SIZES", std::vector<std::uint64_t>{1, 2}},
                         {"CL_DEVICE_TYPE", std::vector<std::string>{"CL_DEVICE_TYPE_GPU"}},
                         {"CL_DEVICE_NAME", 1.5}};
    device.results = {{.workload = "median3", .status = Status::ok, .value = 1, .metrics = {{"frame_ms", 2}}},
                      {.workload = "fp32", .status = Status::wrong}};
    return Report{.devices = {device}};
  }();
  try {
    const std::vector<std::string_view> lines = split(input, "\n");
    judge(input.starts_with('{') ? parse_profile(input).require
                                 : std::vector<std::string>(lines.begin(), lines.end()),
          report);
  } catch (const InvalidRule&) {
    return false;
  }
  return true;
}

constexpr FuzzTarget kTargets[]{{"report", fuzz_report}, {"rules", fuzz_rules}, {"import", fuzz_import}};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kTargets; }

}  // namespace gpucensus
