// Which build of the probe another machine needs, and where that is.
#pragma once

#include <string>
#include <string_view>

namespace gpucensus {

// Names the target from `uname -m` and the word size of the programs, which may be less than the kernel's.
std::string linux_target(std::string_view machine, bool is_32_bit);

// The path of the probe for a target. Throws std::runtime_error, saying how to build it.
std::string find_build(const std::string& target);

}  // namespace gpucensus
