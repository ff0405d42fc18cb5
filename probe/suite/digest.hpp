// The digest that tells one version of a test from another.
#pragma once

#include "probe/suite/loaded_test.hpp"

namespace gpucensus {

// Of the source with its includes, the options, needs, launch, data and tolerances. The names of the test and
// of its data files do not count.
std::string digest_of(const LoadedTest& loaded);

}  // namespace gpucensus
