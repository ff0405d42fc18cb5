// Times the steps of a build, and lets each tuned step fail alone.
#include "probe/measure/build_record.hpp"

#include "probe/backends/driver_text.hpp"
#include "probe/backends/phase.hpp"

namespace gpucensus {

void BuildRecord::run_plain_step(const std::string& name, const std::function<void()>& step) {
  run_timed(name, step, plain_time_);
}

BuildOutcome BuildRecord::run_tuned_step(const std::string& name, const std::function<void()>& step) {
  const bool has_time = tuned_time_ < tuned_budget_ || finished_steps_.contains(name);
  try {
    if (has_time && run_optional_step(file_ + " " + name, [&] { run_timed(name, step, tuned_time_); }))
      return {.built = true};
  } catch (const OutOfMemory& failure) {
    return {.failure = failure.what()};
  } catch (const Failure& failure) {
    if (failure.status() != Status::compile_error) throw;
    return {.failure = failure.what()};
  }
  return {};
}

void BuildRecord::note_loss(const std::string& form, const BuildOutcome& outcome) {
  constexpr std::size_t kLongestReason = 200;  // several losses must fit in one detail
  if (outcome.failure)
    losses_.insert(form + " was left out: " + driver_text(*outcome.failure, kLongestReason));
  else if (!outcome.built)
    ran_out_of_time_ = true;
}

void BuildRecord::run_timed(const std::string& name, const std::function<void()>& step, Seconds& total) {
  if (finished_steps_.contains(name)) return step();
  const auto start = std::chrono::steady_clock::now();
  try {
    step();
  } catch (const Failure&) {
    total += std::chrono::steady_clock::now() - start;
    throw;
  }
  total += std::chrono::steady_clock::now() - start;
  finished_steps_.insert(name);
}

}  // namespace gpucensus
