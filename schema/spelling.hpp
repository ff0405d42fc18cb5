// Finds the name that a misspelt one was meant to be.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gpucensus {

// Offer it every valid name, then ask for the nearest.
class Speller {
 public:
  // A name is near within `tolerance` edits. Case is ignored, and swapping two neighbours is one edit.
  Speller(std::string_view typed, std::size_t tolerance) : typed_(typed), distance_(tolerance + 1) {}
  explicit Speller(std::string_view typed) : Speller(typed, 1 + typed.size() / 4) {}

  // `also` is a shorter form that people type for `name`.
  void offer(std::string_view name, std::string_view also = {});

  // Empty when no name was near.
  const std::string& nearest() const { return nearest_; }

 private:
  std::string_view typed_;
  std::size_t distance_;
  std::string nearest_;
};

}  // namespace gpucensus
