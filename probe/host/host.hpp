// What machine this is. docs/platforms/README.md lists where each field comes from.
#pragma once

#include "probe/host/root.hpp"
#include "schema/report.hpp"

namespace gpucensus {

Host detect_host(const Root& root = {});

}  // namespace gpucensus
