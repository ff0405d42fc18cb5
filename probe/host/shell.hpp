// Writes commands for a person, or another machine's shell, to run. It runs none itself.
#pragma once

#include <string>
#include <string_view>

namespace gpucensus {

// The text as one word of a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

// This program as it was called, which works also where it is not on the PATH.
std::string program_name();

}  // namespace gpucensus
