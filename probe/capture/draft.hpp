// Turns a recorded launch into a test, with element types, tolerances and needs.
#pragma once

#include <map>

#include "probe/capture/recording.hpp"
#include "probe/capture/staging.hpp"
#include "probe/capture/tolerance.hpp"

namespace gpucensus {

// A test whose memory starts exactly as it did in the program. It has not been replayed yet.
struct Draft {
  SuiteTest test;
  std::string device;
  bool seen_to_finish = false;
  std::map<std::size_t, Rounding> outputs;  // by the index of the argument

  MemoryArgument& memory(std::size_t index) { return std::get<MemoryArgument>(test.args[index]); }
  const MemoryArgument& memory(std::size_t index) const { return std::get<MemoryArgument>(test.args[index]); }
};

// Throws std::runtime_error with the reason why the launch makes no test.
Draft draft_test(const SpooledLaunch& spooled, const std::string& name, Staging& staging);

}  // namespace gpucensus
