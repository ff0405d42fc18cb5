// One file for each report and registry: STATE/delete-tokens/REGISTRY/ID.
#include "probe/submit/delete_tokens.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>

#include "probe/files/files.hpp"
#include "probe/host/process.hpp"

namespace gpucensus {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::size_t kTokenLength = 64;

[[noreturn]] void fail(const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), path.string());
}

fs::path token_file(const RegistryUrl& registry, std::string_view id) {
  std::string name = registry.text();
  std::ranges::replace(name, '/', '+');
  return state_folder() / "delete-tokens" / name / id;
}

std::optional<std::string> read_token(const fs::path& file) {
  std::optional<std::string> token(std::in_place);
  std::ifstream(file) >> *token;
  if (token->size() != kTokenLength || token->find_first_not_of(kHexDigits) != token->npos) token.reset();
  return token;
}

}  // namespace

std::string new_delete_token() {
  std::random_device entropy("/dev/urandom");
  std::string token(kTokenLength, '0');
  for (char& digit : token) digit = kHexDigits[entropy() % kHexDigits.size()];
  return token;
}

std::optional<std::string> kept_delete_token(const RegistryUrl& registry, std::string_view id) {
  return read_token(token_file(registry, id));
}

std::string keep_delete_token(const RegistryUrl& registry, std::string_view id) {
  const fs::path path = token_file(registry, id);
  fs::create_directories(path.parent_path());
  Descriptor file;
  file.reset(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const int descriptor = file.get();
  if (descriptor < 0) fail(path);
  // Two submissions of one report at once must agree on the token.
  flock(descriptor, LOCK_EX);
  if (auto kept = read_token(path)) return *kept;

  std::string token = new_delete_token();
  if (ftruncate(descriptor, 0) != 0 || dprintf(descriptor, "%s\n", token.c_str()) < 0 ||
      fsync(descriptor) != 0)
    fail(path);
  return token;
}

void forget_delete_token(const RegistryUrl& registry, std::string_view id) {
  fs::remove(token_file(registry, id));
}

}  // namespace gpucensus
