// Compares versions part by part.
#include "schema/version.hpp"

#include "schema/text.hpp"

namespace gpucensus {
namespace {

// Takes a run of digits or of letters off the front of `text`. Any other character only separates.
std::string_view take_part(std::string_view& text) {
  while (!text.empty() && !is_digit(text[0]) && !is_letter(text[0])) text.remove_prefix(1);
  if (text.empty()) return {};
  const auto end = std::ranges::find_if_not(text, is_digit(text[0]) ? is_digit : is_letter);
  const std::string_view part(text.begin(), end);
  text.remove_prefix(part.size());
  return part;
}

// The end of a version reads as a row of zeros.
enum class PartKind { pre_release, zero, word, number };

PartKind kind_of(std::string_view part) {
  if (part.find_first_not_of('0') == std::string_view::npos) return PartKind::zero;
  if (is_digit(part[0])) return PartKind::number;
  constexpr std::string_view kPreReleases[] = {"alpha", "beta", "dev", "devel", "pre", "rc"};
  return std::ranges::count(kPreReleases, lower_case(part)) != 0 ? PartKind::pre_release : PartKind::word;
}

}  // namespace

std::weak_ordering compare_versions(std::string_view a, std::string_view b) {
  while (!a.empty() || !b.empty()) {
    std::string_view x = take_part(a);
    std::string_view y = take_part(b);
    const PartKind kind = kind_of(x);
    if (const auto order = kind <=> kind_of(y); order != 0) return order;
    x.remove_prefix(std::min(x.size(), x.find_first_not_of('0')));
    y.remove_prefix(std::min(y.size(), y.find_first_not_of('0')));
    if (kind == PartKind::number && x.size() != y.size()) return x.size() <=> y.size();
    if (const auto order = lower_case(x) <=> lower_case(y); order != 0) return order;
  }
  return std::weak_ordering::equivalent;
}

std::string_view first_version(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_of(kDigits)));
  return text.substr(0, text.find_first_not_of("0123456789."));
}

}  // namespace gpucensus
