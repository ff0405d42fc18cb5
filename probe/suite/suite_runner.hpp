// Runs a suite's tests in a worker, on one open device.
#pragma once

#include <list>

#include "probe/measure/workbench.hpp"
#include "probe/suite/loaded_test.hpp"

namespace gpucensus {

class SuiteRunner {
 public:
  SuiteRunner(Workbench& bench, const Suite& suite) : bench_(bench), suite_(suite) {}

  // `digest` is the one that the test must still have, or empty. Throws a Failure, except for `wrong`.
  TestOutcome run(std::size_t index, TestMode mode, const std::string& digest);

 private:
  // Tests with the same source and options share one.
  struct Build {
    UserSource source;
    std::unique_ptr<UserProgram> program;
    std::optional<LoggedFailure> failure;
    Seconds time{};
  };

  const Build& build(const UserSource& source);
  TestOutcome run_loaded(LoadedTest& loaded, TestMode mode);

  Workbench& bench_;
  const Suite& suite_;
  std::list<Build> builds_;
};

}  // namespace gpucensus
