// What machine this is. docs/platforms/README.md lists where each field comes from.
#pragma once

#include "probe/host/root.hpp"
#include "schema/report.hpp"

namespace gpucensus {

Host detect_host(const Root& root = {});

// What this program was built for, in the words of `uname -m`. The kernel may have another word size.
std::string build_architecture();

}  // namespace gpucensus
