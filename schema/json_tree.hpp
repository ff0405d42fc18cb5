// JSON from outside as a plain tree of bounded size. It keeps repeated keys, which clinfo writes.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpucensus {

struct JsonNode {
  enum class Kind { null, boolean, number, text, list, object };

  Kind kind = Kind::null;
  std::string key;   // within its object
  std::string text;  // any scalar, as written
  std::vector<JsonNode> children;

  // The first member of that name, or a null node.
  const JsonNode& operator[](std::string_view name) const;
};

// The message continues a sentence, as in "is cut off".
class InvalidJson : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class AfterJson { nothing, anything };

JsonNode parse_json_tree(std::string_view text, AfterJson after);

// The text in quotes, escaped. Invalid UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

}  // namespace gpucensus
