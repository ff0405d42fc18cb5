// The two responses that grow with the registry, and so are streamed: allow-lists and the public export.
#pragma once

#include "server/api/call.hpp"

namespace gpucensus::api {

Handler get_allowlist, get_export;

}  // namespace gpucensus::api
