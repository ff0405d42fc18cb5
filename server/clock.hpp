// Times as the registry keeps them: whole seconds since 1970.
#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <string>

namespace gpucensus {

inline std::int64_t now() { return std::time(nullptr); }

inline std::string rfc3339(std::int64_t seconds) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace gpucensus
