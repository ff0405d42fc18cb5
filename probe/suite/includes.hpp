// Puts a source's includes in place, so that every compiler gets one text and the digest covers all of it.
#pragma once

#include <set>

#include "probe/backends/user_session.hpp"
#include "probe/suite/suite.hpp"

namespace gpucensus {

// An include that cannot be followed may stand in a branch that is never taken. It then becomes an #error
// with these words before the cause.
inline constexpr std::string_view kBadIncludeMark = "gpucensus cannot include: ";

// The text has #line directives, so that messages name the user's own files and lines. The options lose their
// -I. Adds each file that was read to `files`. Throws InvalidSuite.
UserSource assemble_user_source(const std::filesystem::path& folder, const SuiteTest& test,
                                std::set<std::string>& files);

// NVIDIA's OpenCL compiler ignores #line, and writes `<kernel>:LINE`. This puts the user's file and line
// there.
std::string with_own_lines(std::string_view log, const UserSource& source);

}  // namespace gpucensus
