// Builds a JsonNode tree from the parser's events.
#include "schema/json_tree.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using Json = nlohmann::json;
using Kind = JsonNode::Kind;

constexpr std::size_t kMaxValues = 100'000;

class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}
  JsonNode take() { return std::move(open_.front().children.front()); }

  bool null() { return add(Kind::null, {}); }
  bool boolean(bool value) { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add(Kind::number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::number, std::to_string(value)); }
  bool number_float(double, const std::string& written) { return add(Kind::number, written); }
  bool string(std::string& value) { return add(Kind::text, value); }
  bool binary(Json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Kind::object); }
  bool start_array(std::size_t) { return open(Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    key_ = name;
    return true;
  }

  // The parser's own message quotes the input, which may be long or private.
  bool parse_error(std::size_t position, const std::string&, const Json::exception&) {
    if (position > text_.size()) throw InvalidJson("is cut off: its JSON ends early");
    const std::string_view before = text_.substr(0, position);
    throw InvalidJson(fmt::format("is not valid JSON at line {}, column {}",
                                  std::ranges::count(before, '\n') + 1, position - (before.rfind('\n') + 1)));
  }

 private:
  JsonNode make(Kind kind, std::string text) {
    if (++count_ > kMaxValues) throw InvalidJson(fmt::format("has more than {} values", kMaxValues));
    return {kind, std::exchange(key_, {}), std::move(text), {}};
  }
  bool add(Kind kind, std::string text) {
    open_.back().children.push_back(make(kind, std::move(text)));
    return true;
  }
  bool open(Kind kind) {
    if (open_.size() > kMaxNesting)
      throw InvalidJson(fmt::format("is nested more than {} deep", kMaxNesting));
    open_.push_back(make(kind, {}));
    return true;
  }
  bool close() {
    open_[open_.size() - 2].children.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::vector<JsonNode> open_{1};  // the first holds the document
  std::string key_;
  std::size_t count_ = 0;
};

}  // namespace

const JsonNode& JsonNode::operator[](std::string_view name) const {
  static const JsonNode missing;
  const auto found = std::ranges::find(children, name, &JsonNode::key);
  return found == children.end() ? missing : *found;
}

JsonNode parse_json_tree(std::string_view text, AfterJson after) {
  if (trim(text).empty()) throw InvalidJson("is empty");
  if (is_utf16(text)) throw InvalidJson("is UTF-16 text: save it as UTF-8");
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  TreeBuilder builder(text);
  Json::sax_parse(text, &builder, Json::input_format_t::json, after == AfterJson::nothing);
  return builder.take();
}

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gpucensus
