// What machine this is.
#pragma once

#include "schema/report.hpp"

namespace gpucensus {

Host detect_host();

}  // namespace gpucensus
