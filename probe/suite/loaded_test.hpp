// One test with its source and data in memory.
#pragma once

#include <map>
#include <set>

#include "probe/backends/user_session.hpp"
#include "probe/suite/outcome.hpp"
#include "probe/suite/suite.hpp"

namespace gpucensus {

// The files of one MemoryArgument.
struct LoadedMemory {
  ElementType type = ElementType::uint8;  // in which it is compared and saved
  Shape shape;
  std::size_t size_bytes = 0;
  std::optional<Array> in;
  std::optional<Array> expected;  // of that type and shape
  std::string ignored;            // the mask, or empty
};

struct LoadedTest {
  const SuiteTest& test;
  UserSource source;
  std::map<std::size_t, LoadedMemory> memory;  // by the argument's index
  std::set<std::string> files;                 // all that were read
};

// For recording, an `out` gives only its type and shape, and need not exist. Throws InvalidSuite.
LoadedTest load_test(const Suite& suite, const SuiteTest& test, TestMode mode);

}  // namespace gpucensus
