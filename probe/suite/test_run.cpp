// Launches and checks, times with the measuring engine, and checks again.
#include "probe/suite/test_run.hpp"

#include <fmt/core.h>

#include "probe/measure/contention.hpp"
#include "probe/measure/first_launch.hpp"
#include "probe/measure/measure.hpp"
#include "probe/suite/arguments.hpp"
#include "probe/suite/guarded_memory.hpp"
#include "probe/suite/mismatch.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

constexpr Seconds kTestSamplingBudget = 10ms;

// Gives the ignored parts their expected bytes.
Array without_ignored(Array given, const Array& expected, std::string_view mask) {
  const std::size_t width = given.bytes.size() / mask.size();
  for (std::size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] != 0) expected.bytes.copy(&given.bytes[i * width], width, i * width);
  }
  return given;
}

class KernelRun {
 public:
  KernelRun(Workbench& bench, UserProgram& program, LoadedTest& loaded) : bench_(bench), loaded_(loaded) {
    const SuiteTest& test = loaded.test;
    for (const auto& [index, data] : loaded.memory)
      memory_.try_emplace(index, bench.session(), described(index), data, index);
    std::vector<UserArgument> arguments;
    arguments.reserve(test.args.size());
    for (std::size_t i = 0; i < test.args.size(); ++i)
      arguments.push_back(std::visit([&](const auto& argument) { return bind(i, argument); }, test.args[i]));
    launch_ = program.prepare(test.kernel, test.range, arguments);
  }

  TestOutcome run(TestMode mode) {
    if (const FirstLaunchScope first(bench_); !check()) return std::move(outcome_);
    if (mode == TestMode::timed) outcome_.result = retry_while_disturbed(bench_, [&] { return time(); });
    if (check()) {
      outcome_.result.status = Status::ok;
    } else {
      add_detail(outcome_.result, "the first launch was right");
    }
    return std::move(outcome_);
  }

 private:
  const MemoryArgument& described(std::size_t index) const {
    return std::get<MemoryArgument>(loaded_.test.args[index]);
  }

  UserArgument bind(std::size_t index, const MemoryArgument& own) const {
    return memory_.at(index).as_argument(own.window);
  }
  UserArgument bind(std::size_t, const AliasArgument& alias) const {
    return memory_.at(alias.same_as).as_argument(alias.window);
  }
  UserArgument bind(std::size_t, const ValueArgument& value) const {
    return value_bytes(value, api_of(loaded_.test));
  }
  static UserArgument bind(std::size_t, const auto& other) { return other; }

  void explain(std::size_t index, std::string_view text) {
    const MemoryArgument& argument = described(index);
    const std::string& file = argument.out.empty() ? argument.in : argument.out;
    outcome_.explanation +=
        fmt::format("args[{}]{}: {}\n", index, file.empty() ? "" : " (" + file + ')', text);
  }

  // Whether the kernel changed a part of the memory that no argument's window gave it.
  bool wrote_outside_windows(std::size_t index, const std::string& given) const {
    std::vector<std::optional<BufferWindow>> windows{described(index).window};
    for (const TestArgument& argument : loaded_.test.args) {
      const auto* alias = std::get_if<AliasArgument>(&argument);
      if (alias != nullptr && alias->same_as == index) windows.push_back(alias->window);
    }
    if (std::ranges::count(windows, std::optional<BufferWindow>()) != 0) return false;
    std::string allowed(memory_.at(index).initial());
    for (const auto& window : windows) given.copy(&allowed[window->offset], window->size, window->offset);
    return allowed != given;
  }

  // Launches once on fresh memory. If the outputs are wrong, it makes that the result and returns false.
  bool check() {
    for (auto& [index, memory] : memory_) memory.reset();
    bench_.time(1, [&] { launch_->enqueue(); });
    changed_.clear();
    std::size_t mismatches = 0;
    for (auto& [index, memory] : memory_) {
      Array given = memory.read();
      const MemoryArgument& argument = described(index);
      if ((!argument.in.empty() || argument.out.empty()) && given.bytes != memory.initial())
        changed_.push_back(&memory);
      if (const std::string overrun = memory.overrun(); !overrun.empty()) {
        explain(index, overrun);
        outcome_.overran = true;
      }
      if (wrote_outside_windows(index, given.bytes)) {
        explain(index, "the kernel wrote outside its window");
        outcome_.overran = true;
      }
      if (argument.out.empty()) continue;
      mismatches += count_mismatches(index, given);
      outcome_.outputs[index] = std::move(given);
    }
    if (mismatches == 0 && !outcome_.overran) return true;
    outcome_.result = {.status = Status::wrong};
    if (outcome_.overran) add_detail(outcome_.result, "a write outside a buffer");
    if (mismatches != 0)
      add_detail(outcome_.result, fmt::format("{} mismatch{}", mismatches, mismatches == 1 ? "" : "es"));
    return false;
  }

  // When recording, the first output becomes the expected one.
  std::size_t count_mismatches(std::size_t index, const Array& given) {
    LoadedMemory& data = loaded_.memory.at(index);
    const bool is_untouched = !data.in && given.bytes == memory_.at(index).initial();
    if (!data.expected && is_untouched) {
      explain(index, "the kernel wrote nothing to it");
      return given.count();
    }
    if (!data.expected) data.expected = given;
    const Array& expected = *data.expected;
    const Tolerance tolerance = described(index).tolerance.value_or(default_tolerance(expected));
    const Mismatches found =
        data.ignored.empty()
            ? find_mismatches(given, expected, tolerance)
            : find_mismatches(without_ignored(given, expected, data.ignored), expected, tolerance);
    if (found.count == 0) return 0;
    explain(index, fmt::format("{}\nthe tolerance is atol {:.3g} and rtol {:.3g}{}",
                               describe_mismatches(found, given, expected), tolerance.atol, tolerance.rtol,
                               is_untouched ? "\nthe kernel wrote nothing to it" : ""));
    return found.count;
  }

  // Memory that the kernel changes is restored before each launch. The time of that is taken apart and
  // subtracted, which only the host's timer allows.
  Result time() {
    const Variant none;
    const auto restore = [&](const Variant&) {
      for (GuardedMemory* memory : changed_) memory->restore();
    };
    Problem problem;
    problem.launch = [&](const Variant&) {
      restore(none);
      launch_->enqueue();
    };
    if (!changed_.empty()) problem.launch_empty = restore;
    const RunBatch batch = [&](int repeats) { return time_batch(bench_, problem, none, repeats); };

    const CoreWatch whole;
    restore(none);
    bench_.measure_round_trip();
    bench_.warm_up(batch(1).host, [&] { problem.launch(none); });
    const CoreWatch timing;
    const Estimate estimate = sample(batch, {bench_.round_trip(), kTestSamplingBudget, !changed_.empty()});
    const CoreUse timing_use = timing.so_far();
    Result result{.value = significant(estimate.time / 1ms)};
    add_estimate(result, estimate);
    result.disturbed = cores_were_contended(whole.so_far(), timing_use) || gpu_is_shared(bench_);
    return result;
  }

  Workbench& bench_;
  LoadedTest& loaded_;
  std::map<std::size_t, GuardedMemory> memory_;  // by the argument's index
  std::unique_ptr<UserLaunch> launch_;
  std::vector<GuardedMemory*> changed_;  // what the kernel changed, and may also read
  TestOutcome outcome_;
};

}  // namespace

TestOutcome run_kernel(Workbench& bench, UserProgram& program, LoadedTest& loaded, TestMode mode) {
  const auto parameters = program.parameters(loaded.test.kernel);
  if (!parameters) {
    throw UserMistake(fmt::format("kernel: {} has no kernel '{}'. If only some devices have it, add 'needs'",
                                  loaded.test.source, loaded.test.kernel));
  }
  check_arguments(loaded, *parameters);
  return KernelRun(bench, program, loaded).run(mode);
}

}  // namespace gpucensus
