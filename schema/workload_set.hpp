// The workloads that rules and queries can name: the built-in ones, and the tests of some suites.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "schema/suite.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

using WorkloadPtr = std::shared_ptr<const WorkloadInfo>;

// A test's revision is made from its digest, so that two versions of a test are never mixed.
std::uint32_t revision_of(std::string_view digest);
// A test of this revision stands for whichever version a report has.
inline constexpr std::uint32_t kAnyRevision = 0;

class WorkloadSet {
 public:
  // A registry knows every suite that its reports have. A report in a file may have any other.
  enum class Others { refused, allowed };

  explicit WorkloadSet(std::span<const SuiteListing> suites = {}, Others others = Others::allowed);

  // Null if there is no such workload.
  WorkloadPtr find(std::string_view name) const;
  // Empty if the suite is not known.
  std::span<const WorkloadPtr> tests_of(std::string_view suite) const;

  const std::map<std::string, std::vector<WorkloadPtr>, std::less<>>& suites() const { return suites_; }
  bool allows_others() const { return others_ == Others::allowed; }

 private:
  std::map<std::string, std::vector<WorkloadPtr>, std::less<>> suites_;
  Others others_;
};

}  // namespace gpucensus
