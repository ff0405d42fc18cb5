// Holds a device to a test's needs, asks its worker, and turns a lost worker into a result.
#include "probe/supervisor/test_request.hpp"

#include <fmt/core.h>

#include "schema/new_report.hpp"
#include "schema/rules/rules.hpp"

namespace gpucensus {
namespace {

// The rules are the user's text, so the result names them by their places alone.
std::optional<TestOutcome> unmet_need(const SuiteTest& test, const Device& device, const Host& host) {
  if (test.needs.empty()) return std::nullopt;
  Report report = new_report();
  report.host = host;
  report.devices.emplace_back(device).results.clear();
  const Evidence evidence = evidence_of(runs_of(report));
  for (std::size_t i = 0; i < test.needs.size(); ++i) {
    const Rule rule = parse_rule(test.needs[i]);
    if (evaluate(rule, evidence) == Verdict::yes) continue;
    return TestOutcome{
        {.status = Status::unsupported, .detail = fmt::format("the device does not meet needs[{}]", i)},
        fmt::format("it needs {}: {}", rule.text, describe(rule, evidence))};
  }
  return std::nullopt;
}

}  // namespace

void name_result(Result& result, const Suite& suite, const RunTest& request) {
  const SuiteTest& test = suite.tests.at(request.index);
  result.workload = suite.name + '/' + test.name;
  result.digest = request.digest;
  if (request.mode == TestMode::timed && !test.kernel.empty()) result.unit = name_of(Unit::milliseconds);
}

TestOutcome request_test(const FoundDevice& found, const Host& host, const Suite& suite,
                         const RunTest& request, Seconds timeout) {
  TestOutcome outcome;
  try {
    std::optional<TestOutcome> unmet = unmet_need(suite.tests.at(request.index), found.device, host);
    outcome = unmet ? std::move(*unmet) : found.ask(request, timeout);
    if (outcome.overran) found.worker->stop_worker();
  } catch (const Failure& failure) {
    outcome.result = result_of(failure, timeout);
    outcome.explanation = found.worker->failure_log();
  }
  name_result(outcome.result, suite, request);
  return outcome;
}

}  // namespace gpucensus
