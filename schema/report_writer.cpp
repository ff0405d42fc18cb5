// Writes reports as JSON, with fields in the order that report_fields.hpp lists them.
#include <nlohmann/json.hpp>

#include "schema/report_fields.hpp"
#include "schema/report_json.hpp"

namespace gpucensus {
namespace {

using OrderedJson = nlohmann::ordered_json;

template <class T>
OrderedJson encode(const T& value);

// Unknown values are left out; empty strings and lists are kept, so that a report's shape is steady.
struct FieldWriter {
  OrderedJson object = OrderedJson::object();

  template <class T>
  void operator()(const char* name, const T& value, Need = {}, Form = {}) {
    object[name] = encode(value);
  }
  template <class T>
  void operator()(const char* name, const std::optional<T>& value, Need = {}, Form = {}) {
    if (value) object[name] = encode(*value);
  }
};

template <class T>
OrderedJson encode(const T& value) {
  if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<T, std::monostate>) {
    return nullptr;
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<T, Property>) {
    return std::visit([](const auto& held) { return encode(held); }, value);
  } else if constexpr (requires { typename T::mapped_type; }) {
    OrderedJson object = OrderedJson::object();
    for (const auto& [key, item] : value) object[key] = encode(item);
    return object;
  } else if constexpr (requires { value.begin(); }) {
    OrderedJson list = OrderedJson::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else {
    FieldWriter writer;
    visit_fields(value, writer);
    return std::move(writer.object);
  }
}

}  // namespace

template <class Part>
std::string write_json(const Part& part, Layout layout) {
  return encode(part).dump(layout == Layout::indented ? 2 : -1, ' ', false,
                           OrderedJson::error_handler_t::replace);
}

template std::string write_json(const Report&, Layout);
template std::string write_json(const Device&, Layout);
template std::string write_json(const Result&, Layout);
template std::string write_json(const Sustained&, Layout);

}  // namespace gpucensus
