// Holds a test's arguments against its kernel's parameters.
#pragma once

#include "probe/suite/loaded_test.hpp"

namespace gpucensus {

// Throws UserMistake for a wrong count, kind, type or size, as far as the driver tells them.
void check_arguments(const LoadedTest& loaded, const std::vector<Parameter>& parameters);

// As the kernel takes it: OpenCL pads a vector of three to four.
std::string value_bytes(const ValueArgument& value, Api api);

}  // namespace gpucensus
