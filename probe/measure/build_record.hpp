// What building one kernel file has cost, and which of its tuned shapes were lost on the way.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "probe/backends/backend.hpp"

namespace gpucensus {

struct BuildOutcome {
  bool built = false;
  std::optional<std::string> failure;  // absent if the step was built, or was left out for lack of time
};

// A step is a call to the compiler, or a kernel's first launch, which is when some drivers compile it.
// Steps have names, so that one that is run again is not counted again.
class BuildRecord {
 public:
  BuildRecord(std::string file, Seconds tuned_budget) : file_(std::move(file)), tuned_budget_(tuned_budget) {}

  void run_plain_step(const std::string& name, const std::function<void()>& step);

  // Leaves the step out once the budget is spent, or if the supervisor has had to abandon it before.
  // A compile error or a lack of resources becomes the outcome. Any other failure passes through.
  BuildOutcome run_tuned_step(const std::string& name, const std::function<void()>& step);

  // Keeps the outcome's failure, if it has one, for the result's detail.
  void note_loss(const std::string& form, const BuildOutcome& outcome);

  Seconds time() const { return plain_time_ + tuned_time_; }
  bool ran_out_of_time() const { return ran_out_of_time_; }
  const std::set<std::string>& losses() const { return losses_; }

 private:
  void run_timed(const std::string& name, const std::function<void()>& step, Seconds& total);

  std::string file_;
  Seconds tuned_budget_;
  Seconds plain_time_{};
  Seconds tuned_time_{};
  bool ran_out_of_time_ = false;
  std::set<std::string> finished_steps_;
  std::set<std::string> losses_;
};

}  // namespace gpucensus
