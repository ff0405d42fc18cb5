// Finds out by experiment which bytes a kernel writes, and whether a test passes.
#include "probe/capture/trials.hpp"

#include <fmt/core.h>

#include "probe/suite/replay.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/display.hpp"

namespace gpucensus {
namespace {

// In every float type, these bytes are a large finite number that no tolerance mistakes for a result.
constexpr char kFiller = 0x7B;

using TakeOutcome = std::function<void(std::size_t, const TestOutcome&)>;

// `take` gets each draft's index. The outputs are not kept, since together they may be large.
void replay_drafts(const std::vector<Draft>& drafts, const Staging& staging, ReplayOptions options,
                   const TakeOutcome& take) {
  std::map<std::string, Suite> by_device;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    Suite& suite =
        by_device.try_emplace(drafts[i].device, Suite{"capture", {}, staging.folder()}).first->second;
    suite.tests.emplace_back(drafts[i].test).name = fmt::format("t{}", i);
  }
  options.devices.api = Api::opencl;
  for (const auto& [device, suite] : by_device) {
    options.device_name = device;
    replay_suite(suite, options, [&](const Device&, const SuiteTest& test, const TestOutcome& outcome) {
      take(std::stoul(test.name.substr(1)), outcome);
    });
    if (interrupted()) throw Interrupted();
  }
}

bool is_changed(const MemoryArgument& memory) { return memory.in != memory.out; }

bool changes_memory(const Draft& draft) {
  return std::ranges::any_of(draft.outputs,
                             [&](const auto& one) { return is_changed(draft.memory(one.first)); });
}

Array filled_like(Array array) {
  std::ranges::fill(array.bytes, kFiller);
  return array;
}

// Whether each byte is as in the program, or else is filler where the program's launch changed nothing.
bool differs_only_in_filler(const std::string& given, const std::string& before, const std::string& after) {
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (given[i] != after[i] && (given[i] != kFiller || before[i] != after[i])) return false;
  }
  return true;
}

// Returns the argument with its new start, if the trial shows that the old one did not matter.
std::optional<MemoryArgument> judge_trial(const Draft& draft, std::size_t index, const TestOutcome& trial,
                                          Staging& staging) {
  if (trial.result.status != Status::ok) return {};
  for (const auto& [other, given] : trial.outputs) {
    if (other != index && given.bytes != staging.read_array(draft.memory(other).out).bytes) return {};
  }
  MemoryArgument memory = draft.memory(index);
  const Array after = staging.read_array(memory.out);
  const Array start = filled_like(after);
  const Array given{after.type, after.shape, trial.outputs.at(index).bytes};
  if (given == start ||
      !differs_only_in_filler(given.bytes, staging.read_array(memory.in).bytes, after.bytes))
    return {};
  memory.in = given == after ? "" : staging.add_array(start);
  memory.out = staging.add_array(given);
  memory.tolerance = choose_tolerance(start, given, draft.outputs.at(index));
  return memory;
}

std::vector<Draft> with_known_starts(const std::vector<Draft>& drafts, Staging& staging) {
  std::vector<Draft> trials;
  std::vector<std::pair<std::size_t, std::size_t>> subjects;  // each trial's draft and argument
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    for (const auto& [index, rounding] : drafts[i].outputs) {
      // Memory that did not change is most likely an input, unless the answer was there already.
      const MemoryArgument& memory = drafts[i].memory(index);
      if (!is_changed(memory) && changes_memory(drafts[i])) continue;
      trials.emplace_back(drafts[i]).memory(index).in =
          staging.add_array(filled_like(staging.read_array(memory.in)));
      subjects.emplace_back(i, index);
    }
  }
  // Filler may send a kernel that does read it into an endless loop, so the limit is short.
  const ReplayOptions options{.mode = TestMode::record, .timeout = Seconds(10)};
  std::vector<Draft> cleaned = drafts;
  replay_drafts(trials, staging, options, [&](std::size_t trial, const TestOutcome& outcome) {
    const auto [i, index] = subjects[trial];
    if (const auto memory = judge_trial(drafts[i], index, outcome, staging))
      cleaned[i].memory(index) = *memory;
  });
  return cleaned;
}

// Empty if the test passed.
std::string why_not_kept(const Draft& draft, const TestOutcome& outcome) {
  const Status status = outcome.result.status;
  if (!outcome.mistake.empty()) return "a suite cannot hold it: " + outcome.mistake;
  if (status == Status::ok)
    return changes_memory(draft) ? "" : "it changes no memory, so there is nothing to check";
  const std::string& details = outcome.explanation.empty() ? outcome.result.detail : outcome.explanation;
  if (status != Status::wrong)
    return fmt::format("its replay ended as {}: {}", status_words(status), details);
  return fmt::format("{}: {}",
                     draft.seen_to_finish
                         ? "its replay is wrong, so its output varies or depends on more than its arguments"
                         : "its replay is wrong; the program may have ended or changed its memory too early",
                     details);
}

}  // namespace

std::vector<SuiteTest> keep_replaying_tests(const std::vector<Draft>& drafts, Staging& staging,
                                            std::vector<LeftOut>& left_out) {
  std::vector<Draft> chosen = with_known_starts(drafts, staging);
  std::vector<std::string> reasons(drafts.size(), "it was not replayed");
  replay_drafts(chosen, staging, {}, [&](std::size_t i, const TestOutcome& outcome) {
    reasons[i] = why_not_kept(chosen[i], outcome);
  });

  // A trial can mislead: zero times the filler is zero, but zero times a poisoned buffer's NaN is not.
  std::vector<Draft> retries;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (reasons[i].empty() || chosen[i].test == drafts[i].test) continue;
    retries.push_back(chosen[i] = drafts[i]);
    places.push_back(i);
  }
  replay_drafts(retries, staging, {}, [&](std::size_t i, const TestOutcome& outcome) {
    reasons[places[i]] = why_not_kept(retries[i], outcome);
  });

  std::vector<SuiteTest> kept;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (reasons[i].empty()) {
      kept.push_back(chosen[i].test);
    } else {
      left_out.push_back({drafts[i].test.name, reasons[i]});
    }
  }
  return kept;
}

}  // namespace gpucensus
