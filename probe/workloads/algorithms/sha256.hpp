// SHA-256 of any messages.
#pragma once

#include <array>

#include "probe/measure/plan.hpp"

namespace gpucensus {

// The reference.
std::array<std::uint32_t, 8> sha256_of(std::string message);

// `count` messages: these, over and over.
Problem sha256_problem(Workbench& bench, const std::vector<std::string>& messages, std::size_t count);

}  // namespace gpucensus
