// Hashes and secrets, all as lower-case hexadecimal.
#pragma once

#include <string>
#include <string_view>

namespace gpucensus {

std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);

// 256 random bits.
std::string random_secret();

}  // namespace gpucensus
