// Finds the words of a search in an entry's names.
#pragma once

#include <bitset>

#include "schema/evidence/entry.hpp"

namespace gpucensus::catalog {

// Letters and digits alone, in lower case, so that "sm g991" and "SM-G991" are alike. A dot keeps two numbers
// apart.
std::string searchable(std::string_view text);

// A bit for each pair of neighbouring letters. It rules out most entries without their text being read.
using LetterPairs = std::bitset<256>;

struct SearchText {
  explicit SearchText(const Entry& entry);

  LetterPairs pairs;
  std::shared_ptr<const std::string> text;
};

class Search {
 public:
  explicit Search(std::string_view typed);

  // Whether the text has every word.
  bool matches(const SearchText& text) const {
    return words_.empty() || ((text.pairs & pairs_) == pairs_ && has_all_words(*text.text));
  }

 private:
  bool has_all_words(std::string_view text) const;

  std::vector<std::string> words_;
  LetterPairs pairs_;
};

}  // namespace gpucensus::catalog
