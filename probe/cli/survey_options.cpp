// Parses the values of survey options.
#include "probe/cli/survey_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <sstream>

#include "probe/measure/image.hpp"

namespace gpucensus {
namespace {

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return count;
}

// Only a rate can be sustained, so fp32 is added if no chosen workload measures one.
void include_a_load(SurveyOptions& options) {
  const auto is_rate = [](const WorkloadInfo* workload) {
    return workload->unit != Unit::none && higher_is_better(workload->unit);
  };
  if (options.sustain && std::ranges::none_of(options.workloads, is_rate))
    options.workloads.insert(options.workloads.begin(), find_workload("fp32"));
}

// Names of the form SUITE/TEST narrow the suite down, and the others choose workloads.
void choose_only(const std::string& names, SurveyOptions& options) {
  std::vector<std::string> workloads;
  std::set<std::size_t> tests;
  std::istringstream list(names + ',');
  for (std::string name; std::getline(list >> std::ws, name, ',');) {
    if (suite_of(name).empty()) {
      workloads.push_back(name);
      continue;
    }
    if (!options.suite.checked)
      throw UsageError(fmt::format("'{}' is a suite's test, so it needs --suite", name));
    const Suite& suite = options.suite.checked->suite;
    const auto test = std::ranges::find(suite.tests, name,
                                        [&](const SuiteTest& one) { return suite.name + '/' + one.name; });
    if (test == suite.tests.end())
      throw UsageError(fmt::format("the suite '{}' has no test '{}'", suite.name, name));
    tests.insert(static_cast<std::size_t>(test - suite.tests.begin()));
  }
  if (!tests.empty()) options.suite.tests.assign(tests.begin(), tests.end());
  if (!workloads.empty()) options.workloads = parse_workloads(fmt::format("{}", fmt::join(workloads, ",")));
}

}  // namespace

std::vector<const WorkloadInfo*> parse_workloads(const std::string& names) {
  std::vector<const WorkloadInfo*> chosen;
  std::istringstream list(names + ',');
  for (std::string name; std::getline(list >> std::ws, name, ',');) {
    const std::size_t before = chosen.size();
    for (const WorkloadInfo& workload : kWorkloads) {
      if (workload.name == name || name_of(workload.group) == name) chosen.push_back(&workload);
    }
    if (chosen.size() == before) {
      throw UsageError(
          fmt::format("there is no workload or group '{}'; `gpucensus workloads` lists them", name));
    }
  }
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

Extent parse_size(const std::string& text) {
  const std::size_t by = text.find_first_of("xX");
  const std::size_t width = parse_count(text.substr(0, by)).value_or(0);
  const std::size_t height = by == std::string::npos ? 0 : parse_count(text.substr(by + 1)).value_or(0);
  if (std::min(width, height) < 1 || std::max(width, height) > kLongestImageSide) {
    throw UsageError(fmt::format("--size takes WxH, each from 1 to {}, as in 1920x1080; not '{}'",
                                 kLongestImageSide, text));
  }
  return {width, height};
}

Seconds parse_seconds(const std::string& option, const std::string& text) {
  constexpr double kDay = 86400;
  std::istringstream stream(text);
  double seconds = 0;
  if (!(stream >> seconds) || !stream.eof() || seconds <= 0 || seconds > kDay) {
    throw UsageError(
        fmt::format("{} takes a number of seconds above 0 and up to {:.0f}; not '{}'", option, kDay, text));
  }
  return Seconds(seconds);
}

std::vector<Option> device_options(SurveyOptions& options) {
  return {{"--api", fmt::format("{}", fmt::join(names_of(Api()), "|")), "Use this API alone",
           [&](const std::string& name) {
             options.devices.api = from_name<Api>(name);
             if (!options.devices.api)
               throw UsageError(
                   fmt::format("--api takes {}; not '{}'", fmt::join(names_of(Api()), " or "), name));
           }},
          {"--device", "N", "Use this device alone, by its number in `gpucensus info` with the same --api",
           [&](const std::string& number) {
             options.devices.number = parse_count(number);
             if (!options.devices.number)
               throw UsageError("--device takes a number from 0; not '" + number + "'");
           }},
          {"--timeout", "SECONDS",
           fmt::format("The limit for each workload (default {:g}). Each build may take {} times as long",
                       options.timeout.count(), kBuildTimeoutFactor),
           [&](const std::string& text) { options.timeout = parse_seconds("--timeout", text); }}};
}

Option suite_option(SurveyOptions& options, std::string help) {
  return {"--suite", "FILE", std::move(help), [&](const std::string& path) {
            options.suite.checked = std::make_shared<CheckedSuite>(check_suite(path));
            options.suite.tests.resize(options.suite.checked->suite.tests.size());
            std::iota(options.suite.tests.begin(), options.suite.tests.end(), 0);
            options.workloads.clear();
          }};
}

std::vector<Option> survey_options(SurveyOptions& options) {
  for (const WorkloadInfo& workload : kWorkloads) options.workloads.push_back(&workload);
  std::vector<Option> all = device_options(options);
  // Options take their values in this order, however they were typed.
  all.push_back(
      suite_option(options, "Run this suite of your own kernels, and only the workloads that --only adds"));
  all.push_back({"--only", "NAME,GROUP,...", "Run these workloads, groups and tests (SUITE/TEST) alone",
                 [&](const std::string& names) {
                   choose_only(names, options);
                   include_a_load(options);
                 }});
  all.push_back({"--size", "WxH", "Time image workloads at this size, not one fitted to the device",
                 [&](const std::string& text) { options.image_size = parse_size(text); }});
  all.push_back({"--sustain", "SECONDS", "Then keep each device loaded for this long, to see if it throttles",
                 [&](const std::string& text) {
                   options.sustain = parse_seconds("--sustain", text);
                   include_a_load(options);
                 }});
  return all;
}

}  // namespace gpucensus
