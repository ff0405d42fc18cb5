// Holds nlohmann's parser to the limits while it builds a document.
#include "schema/json.hpp"

#include <fmt/core.h>

#include <vector>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

// Each gives the new member, or null if the object refuses the key.
Json::object_t::value_type* add_member(Json::object_t& object, const std::string& key) {
  const auto [member, added] = object.try_emplace(key);
  return added ? &*member : nullptr;
}
OrderedJson::object_t::value_type* add_member(OrderedJson::object_t& object, const std::string& key) {
  return &object.emplace_back(key, nullptr);
}

// Receives the parser's events. The library's own callback parser is not used, since its time grows with
// the square of a list's length.
template <class Document>
class BoundedBuilder {
 public:
  explicit BoundedBuilder(Document& root) : root_(root) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string&) { return add(value); }
  bool string(const std::string& value) { return add(value); }
  bool binary(typename Document::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Document::object()); }
  bool start_array(std::size_t) { return open(Document::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    Level& level = open_.back();
    level.member = add_member(level.container->template get_ref<typename Document::object_t&>(), name);
    if (!level.member) throw InvalidJson("is given twice", path(name));
    return true;
  }

  // The library's message ends by quoting the input, which may be long, private or invalid UTF-8.
  bool parse_error(std::size_t, const std::string&, const Json::exception& error) {
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow) throw InvalidJson("is too large a number", path({}));
    std::string_view message = error.what();
    message = message.substr(0, message.find("; last read"));
    message.remove_prefix(std::min(message.size(), message.find("at line")));
    const bool ends_early = contains(message, "end of input") || contains(message, "missing closing quote");
    throw InvalidJson(fmt::format("not valid JSON {}{}", message, ends_early ? " (is it cut off?)" : ""));
  }

 private:
  struct Level {
    Document* container;
    typename Document::object_t::value_type* member = nullptr;  // in an object, the one being read
  };

  Document& next_value() {
    if (++count_ > kMaxJsonValues)
      throw InvalidJson(fmt::format("made of more than {} values", kMaxJsonValues));
    if (open_.empty()) return root_;
    const Level& level = open_.back();
    return level.member ? level.member->second : level.container->emplace_back();
  }
  bool add(Document value) {
    next_value() = std::move(value);
    return true;
  }
  bool open(Document container) {
    if (open_.size() == kMaxNesting)
      throw InvalidJson(fmt::format("nested more than {} levels deep", kMaxNesting));
    open_.push_back({&(next_value() = std::move(container))});
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  std::string path(std::string_view refused_key) const {
    constexpr std::size_t kLongestKey = 256;
    std::string text;
    for (const Level& level : open_) {
      if (level.container->is_array()) {
        text += fmt::format("[{}]", level.container->size() - (&level == &open_.back() ? 0 : 1));
      } else {
        if (!text.empty()) text += '.';
        text += shortened(level.member ? level.member->first : refused_key, kLongestKey);
      }
    }
    return text;
  }

  Document& root_;
  std::vector<Level> open_;
  std::size_t count_ = 0;
};

template <class Document>
Document parse_bounded(std::string_view text, bool must_end) {
  if (is_utf16(text)) throw InvalidJson("saved as UTF-16: save it as UTF-8");
  if (text.find('\0') != std::string_view::npos) throw InvalidJson("not JSON: it holds a NUL byte");
  if (trim(without_byte_order_mark(text)).empty()) throw InvalidJson("empty: expected JSON");
  Document document;
  BoundedBuilder builder(document);
  Document::sax_parse(text.data(), text.data() + text.size(), &builder, Json::input_format_t::json, must_end);
  return document;
}

}  // namespace

Json parse_json(std::string_view text) { return parse_bounded<Json>(text, true); }

OrderedJson parse_loose_json(std::string_view text) { return parse_bounded<OrderedJson>(text, false); }

std::string dump_json(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gpucensus
