// Reads JSON that comes from outside within limits, and writes JSON whatever bytes its strings hold.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gpucensus {

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

inline constexpr std::size_t kMaxNesting = 16;
inline constexpr std::size_t kMaxJsonValues = 1'000'000;

// The message is the cause alone, as in "nested more than 16 levels deep".
class InvalidJson : public std::runtime_error {
 public:
  explicit InvalidJson(const std::string& cause, std::string path = {})
      : std::runtime_error(cause), path_(std::move(path)) {}

  // The value at fault, as in `devices[0].name`. It is empty when the fault is in the document as a whole.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// Refuses a key that is given twice. Throws InvalidJson.
Json parse_json(std::string_view text);

// For what other tools write: keeps the order of keys and their repeats, and ignores text after the end.
OrderedJson parse_loose_json(std::string_view text);

// On one line. Invalid UTF-8 becomes U+FFFD.
std::string dump_json(const Json& document);

}  // namespace gpucensus
