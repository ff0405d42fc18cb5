// Checks and times one test's kernel, once its program is built.
#pragma once

#include "probe/measure/workbench.hpp"
#include "probe/suite/loaded_test.hpp"

namespace gpucensus {

// The result has its status, detail and figure alone. Throws a Failure or a UserMistake.
TestOutcome run_kernel(Workbench& bench, UserProgram& program, LoadedTest& loaded, TestMode mode);

}  // namespace gpucensus
