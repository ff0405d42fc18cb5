// Quoting for a POSIX shell.
#include "probe/host/shell.hpp"

#include <fstream>

namespace gpucensus {

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";
  if (!text.empty() && text.find_first_not_of(kPlain) == text.npos) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string program_name() {
  std::ifstream arguments("/proc/self/cmdline");
  std::string name;
  return std::getline(arguments, name, '\0') && !name.empty() ? name : "gpucensus";
}

}  // namespace gpucensus
