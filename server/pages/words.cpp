// The wording that pages add to what they share with the terminal.
#include "server/pages/words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "schema/display.hpp"

namespace gpucensus::pages {

std::string_view word(std::string_view name) {
  if (const auto api = from_name<Api>(name)) return api_title(*api);
  if (const auto type = from_name<DeviceType>(name)) return type_title(*type);
  if (const auto status = from_name<Status>(name)) return status_words(*status);
  if (name == "none") return "no runtime";
  return name == "us" ? "µs" : name;
}

// A bare "CUDA 9.0" would read as a release of the Toolkit.
std::string api_version(std::string_view api, std::string_view version) {
  std::string words(word(api));
  if (!version.empty()) (words += api == name_of(Api::cuda) ? " capability " : " ") += version;
  return words;
}

// Only all is 100%, and only nothing is 0%.
std::string percent(double share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  const bool near_an_end = (share > 0 && share < 0.0995) || (share > 0.99 && share < 1);
  return fmt::format("{:.{}f}%", 100 * share, near_an_end ? 1 : 0);
}

std::string spread(double share) {
  return share > 0 && share < 0.001 ? fmt::format("±{:.2f}%", std::max(0.01, 100 * share))
                                    : "±" + percent(share);
}

std::string count(double number) { return number < 1000 ? fmt::format("{}", number) : format_figure(number); }

}  // namespace gpucensus::pages
