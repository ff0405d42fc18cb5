// Loads a test, builds its program unless an earlier test has, and runs its kernel.
#include "probe/suite/suite_runner.hpp"

#include "probe/measure/measure.hpp"
#include "probe/suite/digest.hpp"
#include "probe/suite/includes.hpp"
#include "probe/suite/test_run.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

void throw_if_include_is_bad(std::string_view log) {
  for (const std::string_view line : split(log, "\n")) {
    if (const std::size_t at = line.find(kBadIncludeMark); at != line.npos)
      throw UserMistake("source: " + std::string(line.substr(at + kBadIncludeMark.size())));
  }
}

bool has_images(const SuiteTest& test) {
  return std::ranges::any_of(test.args, [](const TestArgument& argument) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    return memory != nullptr && memory->image;
  });
}

}  // namespace

TestOutcome SuiteRunner::run(std::size_t index, TestMode mode, const std::string& digest) {
  const SuiteTest& test = suite_.tests.at(index);
  try {
    LoadedTest loaded = load_test(suite_, test, mode);
    if (!digest.empty() && digest_of(loaded) != digest) throw UserMistake("its files changed during the run");
    return run_loaded(loaded, mode);
  } catch (const UserMistake& mistake) {
    return {.mistake = InvalidSuite(test, mistake.what()).what()};
  } catch (const InvalidSuite& mistake) {
    return {.mistake = mistake.what()};
  }
}

TestOutcome SuiteRunner::run_loaded(LoadedTest& loaded, TestMode mode) {
  if (has_images(loaded.test) && !bench_.limits().texture)
    throw Failure(Status::unsupported, "the device has no images");
  const Build& built = build(loaded.source);
  if (built.failure) {
    throw_if_include_is_bad(built.failure->log());
    throw LoggedFailure(*built.failure);
  }
  TestOutcome outcome = loaded.test.kernel.empty() ? TestOutcome{{.status = Status::ok}}
                                                   : run_kernel(bench_, *built.program, loaded, mode);
  outcome.result.metrics["build_ms"] = significant(built.time / std::chrono::milliseconds(1));
  return outcome;
}

const SuiteRunner::Build& SuiteRunner::build(const UserSource& source) {
  if (const auto known = std::ranges::find(builds_, source, &Build::source); known != builds_.end())
    return *known;
  Build built{source};
  const auto start = std::chrono::steady_clock::now();
  try {
    built.program = bench_.session().user_session().build(source);
  } catch (const LoggedFailure& failure) {
    built.failure.emplace(failure.status(), failure.what(), with_own_lines(failure.log(), source),
                          failure.obstacle());
  }
  built.time = std::chrono::steady_clock::now() - start;
  return builds_.emplace_back(std::move(built));
}

}  // namespace gpucensus
