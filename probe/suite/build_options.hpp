// Takes a compiler's options apart. The capture layer uses this too, so it is all in the header.
#pragma once

#include <filesystem>

#include "schema/text.hpp"

namespace gpucensus {

// Splits at the spaces outside quotes, and keeps the quotes.
inline std::vector<std::string> option_words(std::string_view options) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char c : options) {
    if (c == '"') quoted = !quoted;
    if (quoted || kSpaces.find(c) == kSpaces.npos) {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

// Removes each -I from the options, and returns their folders.
inline std::vector<std::filesystem::path> take_include_folders(std::vector<std::string>& options) {
  std::vector<std::filesystem::path> folders;
  for (auto word = options.begin(); word != options.end();) {
    if (!word->starts_with("-I")) {
      ++word;
      continue;
    }
    const auto last = *word == "-I" && word + 1 != options.end() ? word + 1 : word;
    const std::string folder(trim(std::string_view(*last).substr(last == word ? 2 : 0), "\""));
    folders.emplace_back(folder);
    word = options.erase(word, last + 1);
  }
  return folders;
}

}  // namespace gpucensus
