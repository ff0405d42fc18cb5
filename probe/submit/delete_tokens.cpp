// One file for each report and registry: STATE/delete-tokens/REGISTRY/ID.
#include "probe/submit/delete_tokens.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <random>
#include <system_error>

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

fs::path state_folder() {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  const bool has_state = state && state[0] == '/';
  if (!has_state && (!home || home[0] != '/')) {
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory), "HOME is not set");
  }
  const fs::path base = has_state ? fs::path(state) : fs::path(home) / ".local" / "state";
  fs::create_directories(base);
  fs::path folder = base / "gpucensus";
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail(folder);
  return folder;
}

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
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) fail(path);
  const std::unique_ptr<const int, void (*)(const int*)> closer(&descriptor,
                                                                [](const int* held) { close(*held); });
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
