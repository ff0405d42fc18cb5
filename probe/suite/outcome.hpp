// What comes of running one of the user's tests on one device.
#pragma once

#include <map>

#include "probe/suite/array.hpp"
#include "schema/report.hpp"

namespace gpucensus {

enum class TestMode {
  timed,   // checks, times and checks again
  check,   // launches twice and checks both, with no figure
  record,  // like `check`, but the first launch gives the expected outputs
};

// Only `result` may enter a report.
struct TestOutcome {
  Result result;
  std::string explanation;  // for the terminal: the build log, or the mismatches
  std::string mistake;      // if the suite is at fault, the field and why; the result is `skipped`
  std::map<std::size_t, Array> outputs;  // what the device gave for each `out`, by the argument's index
  bool overran = false;                  // the kernel wrote outside a buffer, and may have harmed the worker
};

}  // namespace gpucensus
