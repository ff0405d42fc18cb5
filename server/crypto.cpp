// Hashes and secrets through OpenSSL.
#include "server/crypto.hpp"

#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <stdexcept>

namespace gpucensus {
namespace {

using Bits256 = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string hex(bool succeeded, const Bits256& bits) {
  if (!succeeded) throw std::runtime_error("OpenSSL could not make a hash or a random number");
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  text.reserve(2 * bits.size());
  for (const unsigned char byte : bits) text += {kDigits[byte >> 4], kDigits[byte & 15]};
  return text;
}

const unsigned char* data_of(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

std::string sha256(std::string_view bytes) {
  Bits256 bits{};
  return hex(SHA256(data_of(bytes), bytes.size(), bits.data()) != nullptr, bits);
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  Bits256 bits{};
  return hex(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), data_of(bytes), bytes.size(),
                  bits.data(), nullptr) != nullptr,
             bits);
}

std::string random_secret() {
  Bits256 bits{};
  return hex(RAND_bytes(bits.data(), bits.size()) == 1, bits);
}

}  // namespace gpucensus
