// Describes a suite's tests as workloads.
#include "schema/workload_set.hpp"

#include "schema/text.hpp"

namespace gpucensus {
namespace {

WorkloadPtr make_test(std::string name, Unit unit, std::uint32_t revision) {
  const auto test = std::make_shared<std::pair<std::string, WorkloadInfo>>(std::move(name), WorkloadInfo{});
  test->second = {test->first, Group::suite, unit, revision,
                  unit == Unit::none ? "A user's test that only compiles" : "The time of a user's kernel"};
  return {test, &test->second};
}

}  // namespace

std::uint32_t revision_of(std::string_view digest) {
  const auto revision =
      static_cast<std::uint32_t>(parse_integer("0x" + short_hash(digest).substr(8)).value_or(1));
  return revision == kAnyRevision ? 1 : revision;
}

WorkloadSet::WorkloadSet(std::span<const SuiteListing> suites, Others others) : others_(others) {
  for (const SuiteListing& suite : suites) {
    for (const ListedTest& test : suite.tests) {
      suites_[suite.name].push_back(make_test(suite.name + '/' + test.name,
                                              test.timed ? Unit::milliseconds : Unit::none,
                                              revision_of(test.digest)));
    }
  }
}

WorkloadPtr WorkloadSet::find(std::string_view name) const {
  const std::string_view suite = suite_of(name);
  if (suite.empty()) return {WorkloadPtr(), find_workload(name)};  // a built-in one needs no owner
  const std::span<const WorkloadPtr> tests = tests_of(suite);
  if (const auto test = std::ranges::find(tests, name, &WorkloadInfo::name); test != tests.end())
    return *test;
  const bool may_exist = tests.empty() && allows_others() && is_suite_name(suite) &&
                         is_suite_name(name.substr(suite.size() + 1));
  return may_exist ? make_test(std::string(name), Unit::milliseconds, kAnyRevision) : nullptr;
}

std::span<const WorkloadPtr> WorkloadSet::tests_of(std::string_view suite) const {
  const auto found = suites_.find(suite);
  return found == suites_.end() ? std::span<const WorkloadPtr>() : found->second;
}

}  // namespace gpucensus
