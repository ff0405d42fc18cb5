// The tokens that let people withdraw their reports, kept in files that only they can read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "probe/submit/registry_url.hpp"

namespace gpucensus {

// 64 random hexadecimal digits.
std::string new_delete_token();

// Each registry gets its own token, so that one cannot withdraw a report from another. `id` is a UUID.
std::optional<std::string> kept_delete_token(const RegistryUrl& registry, std::string_view id);

// The token kept for this report, which is a new one the first time. It is on disk when this returns.
// Throws std::system_error.
std::string keep_delete_token(const RegistryUrl& registry, std::string_view id);

void forget_delete_token(const RegistryUrl& registry, std::string_view id);

}  // namespace gpucensus
