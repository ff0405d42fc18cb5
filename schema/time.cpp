// Converts times to and from text.
#include "schema/time.hpp"

#include <array>
#include <chrono>
#include <ctime>

#include "schema/text.hpp"

namespace gpucensus {

std::int64_t now() { return std::time(nullptr); }

std::string rfc3339(std::int64_t seconds) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&time, &parts))};
}

std::optional<double> parse_rfc3339(std::string_view text) {
  using namespace std::chrono;
  constexpr std::string_view kMask = "9999-99-99T99:99:99";
  if (!fits_mask(text.substr(0, kMask.size()), kMask)) return {};
  const std::vector<std::uint64_t> parts = integers_in(text.substr(0, kMask.size()));
  if (parts[1] < 1 || parts[1] > 12 || parts[2] < 1 || parts[2] > 31) return {};
  if (parts[3] > 23 || parts[4] > 59 || parts[5] > 60) return {};
  const sys_days date =
      year(static_cast<int>(parts[0])) / static_cast<int>(parts[1]) / static_cast<int>(parts[2]);
  double time = duration<double>(date.time_since_epoch()).count() +
                static_cast<double>(3600 * parts[3] + 60 * parts[4] + parts[5]);

  text.remove_prefix(kMask.size());
  if (text.starts_with('.')) {
    const std::size_t end = text.find_first_not_of(kDigits, 1);
    if (end < 2 || end > 10) return {};
    time += parse_decimal(text.substr(0, end)).value_or(0);
    text.remove_prefix(end);
  }
  if (text == "Z") return time;
  if (!fits_mask(text, "+99:99") && !fits_mask(text, "-99:99")) return {};
  const std::vector<std::uint64_t> offset = integers_in(text);
  return time + (text[0] == '-' ? 1 : -1) * static_cast<double>(3600 * offset[0] + 60 * offset[1]);
}

}  // namespace gpucensus
