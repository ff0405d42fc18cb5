// Writes a suite from the launches of a running OpenCL program.
#pragma once

#include <functional>

#include "probe/capture/recording.hpp"
#include "probe/suite/suite.hpp"

namespace gpucensus {

struct CaptureRequest {
  std::vector<std::string> words;  // the program and its arguments
  std::filesystem::path folder;
  std::string suite_name;
  CaptureLimits limits;
};

struct Captured {
  ProgramRecord recording;       // its `left_out` also has the tests that did not replay
  std::vector<SuiteTest> tests;  // with none, nothing was written
};

// The text with each character that a suite's name cannot hold replaced, and short enough for a number to
// follow.
std::string as_suite_name(std::string_view text);

// `on_recorded` is called between the program's end and the replay. Throws std::invalid_argument if the
// folder is in use.
Captured capture(const CaptureRequest& request, const std::function<void(const ProgramRecord&)>& on_recorded);

}  // namespace gpucensus
