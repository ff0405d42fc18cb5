// OpenCL C as tokens, and the conditions of its #if lines.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "schema/text.hpp"

namespace gpucensus {

using Tokens = std::vector<std::string>;
using Macros = std::map<std::string, Tokens>;

constexpr bool is_name(std::string_view token) { return is_letter(token.front()) || token.front() == '_'; }

// The tokens of each line that has some, without comments. The file's name in an #include is one token.
std::vector<Tokens> tokenize(std::string_view text);

// It knows comparisons, logic and `defined`. A condition with anything else counts as true.
bool condition_holds(const Tokens& condition, const Macros& macros);

}  // namespace gpucensus
