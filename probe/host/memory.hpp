// How much memory the host can spare.
#pragma once

#include <cstdint>

namespace gpucensus {

std::uint64_t available_host_bytes();

}  // namespace gpucensus
