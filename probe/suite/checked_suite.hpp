// A suite whose files have all been read and found in order.
#pragma once

#include <set>

#include "probe/suite/suite.hpp"
#include "schema/suite.hpp"

namespace gpucensus {

struct CheckedSuite {
  std::filesystem::path path;
  Suite suite;
  SuiteListing listing;         // in the order of the tests
  std::set<std::string> files;  // that the tests read
};

// Holds one test's data at a time. Throws InvalidSuite.
CheckedSuite check_suite(const std::string& path);

}  // namespace gpucensus
