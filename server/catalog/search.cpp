// Prepares names and searches for each other.
#include "server/catalog/search.hpp"

#include "schema/text.hpp"

namespace gpucensus::catalog {
namespace {

LetterPairs letter_pairs(std::string_view text) {
  LetterPairs pairs;
  for (std::size_t i = 1; i < text.size(); ++i)
    pairs.set(static_cast<unsigned char>(text[i - 1] * 37 + text[i]));
  return pairs;
}

// A number is not found at the end of a longer one: "adreno 650" is no SM8650.
bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (at == 0 || !is_digit(word[0]) || !is_digit(text[at - 1])) return true;
  }
  return false;
}

}  // namespace

std::string searchable(std::string_view text) {
  std::string result;
  bool gap = false;
  for (const char c : text) {
    const bool kept = is_letter(c) || is_digit(c) || !is_ascii(c);
    if (gap && is_digit(c) && !result.empty() && is_digit(result.back())) result += '.';
    if (kept) result += lower(c);
    gap = !kept;
  }
  return result;
}

SearchText::SearchText(const Entry& entry) {
  const Description& d = *entry.identity;
  std::string words;
  for (const std::string& name :
       {d.model, d.chip, d.vendor, d.model.empty() ? "" : d.soc, d.name, entry.shown->description.family}) {
    if (const std::string word = searchable(name); !contains(words, word)) words += word + " ";
  }
  pairs = letter_pairs(words);
  text = std::make_shared<std::string>(std::move(words));
}

Search::Search(std::string_view typed) {
  for (const std::string_view piece : split(typed, " ")) {
    std::string word = searchable(piece);
    pairs_ |= letter_pairs(word);
    if (!word.empty()) words_.push_back(std::move(word));
  }
}

bool Search::has_all_words(std::string_view text) const {
  return std::ranges::all_of(words_, [&](const std::string& word) { return has_word(text, word); });
}

}  // namespace gpucensus::catalog
