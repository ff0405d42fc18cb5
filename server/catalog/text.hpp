// A string that is kept once however many records repeat it: four bytes, compared as a number.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace gpucensus::catalog {

// Safe on any thread. What it holds stays in memory until the process ends.
class Text {
 public:
  Text() = default;
  explicit Text(std::string_view text);

  const std::string& str() const;
  bool empty() const { return number_ == 0; }
  std::uint32_t number() const { return number_; }
  bool operator==(const Text&) const = default;

 private:
  std::uint32_t number_ = 0;
};

}  // namespace gpucensus::catalog

template <>
struct std::hash<gpucensus::catalog::Text> {
  std::size_t operator()(gpucensus::catalog::Text text) const noexcept { return text.number(); }
};
