// The verdict on a whole report: its best device, unless a runtime that gave no evidence could hide a better
// one.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "schema/rules/rules.hpp"

namespace gpucensus {
namespace {

// A device of which only the API and the host are known.
class UnseenDevice : public Evidence {
 public:
  UnseenDevice(Api api, const Host& host) : api_(api), host_(host) {}

  Fact field(Field field) const override {
    return field == Field::api ? Fact(name_of(api_)) : fact_of(host_, field);
  }
  const Property* property(std::string_view) const override { return nullptr; }
  std::optional<bool> has_extension(std::string_view) const override { return {}; }
  std::optional<Status> status(const WorkloadInfo&) const override { return {}; }
  std::optional<double> figure(const WorkloadInfo&, std::string_view) const override { return {}; }

 private:
  Api api_;
  const Host& host_;
};

RuntimeStatus status_of(Api api, const Report& report) {
  const auto found = std::ranges::find(report.runtimes, api, &Runtime::api);
  return found == report.runtimes.end() ? RuntimeStatus::not_probed : found->status;
}

ReportDecision best_device(std::span<const Rule> rules, const Report& report) {
  ReportDecision best{Verdict::no, nullptr, nullptr, "no device was found"};
  std::tuple<Verdict, bool, std::ptrdiff_t> best_rank;
  for (const Device& device : report.devices) {
    const DeviceEvidence evidence(device, report.host);
    const Decision decision = decide(rules, evidence);
    // Among equal verdicts, the device that people want explained is a GPU that misses few rules.
    const std::tuple rank(decision.verdict, device.type != DeviceType::gpu,
                          std::ranges::count_if(rules, [&](const Rule& rule) {
                            return evaluate(rule, evidence) != Verdict::yes;
                          }));
    if (best.device && rank >= best_rank) continue;
    best = {decision.verdict, &device, decision.rule, explain(decision, evidence)};
    best_rank = rank;
  }
  return best;
}

}  // namespace

ReportDecision decide(std::span<const Rule> rules, const Report& report) {
  ReportDecision best = best_device(rules, report);
  if (best.verdict != Verdict::no) return best;

  const auto could_meet = [&](Api api) {
    return decide(rules, UnseenDevice(api, report.host)).verdict != Verdict::no;
  };
  // A report of one API is judged on that API, unless the rules ask for the other.
  const auto rules_out = [&](const Runtime& runtime) {
    return (runtime.status == RuntimeStatus::absent || runtime.status == RuntimeStatus::failed) &&
           could_meet(runtime.api);
  };
  const bool speaks_to_rules = std::ranges::any_of(report.devices, could_meet, &Device::api) ||
                               std::ranges::any_of(report.runtimes, rules_out);
  for (const Api api : {Api::opencl, Api::cuda}) {
    const RuntimeStatus status = status_of(api, report);
    const bool has_devices = std::ranges::count(report.devices, api, &Device::api) > 0;
    const bool unprobed = status == RuntimeStatus::not_probed && !has_devices && !speaks_to_rules;
    if ((unprobed || status == RuntimeStatus::unusable) && could_meet(api)) {
      return {Verdict::unknown, nullptr, nullptr,
              fmt::format("{} {}", name_of(api),
                          unprobed ? "was not probed" : "is installed but could not be loaded")};
    }
  }
  return best;
}

}  // namespace gpucensus
