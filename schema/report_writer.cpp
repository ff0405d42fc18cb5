// Writes reports as JSON, with fields in the order that report_fields.hpp lists them.
#include "schema/json.hpp"
#include "schema/report_fields.hpp"
#include "schema/report_json.hpp"

namespace gpucensus {
namespace {

template <class Field>
bool is_blank(const Field& field) {
  return !NamedEnum<Field> && field == Field();
}

// An unknown value is left out, and so is a field of format 2 that is empty or false.
template <class Document, class T>
Document encode(const T& value, std::uint32_t format) {
  if constexpr (std::is_same_v<T, Report>) format = value.format;
  if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<T, std::monostate>) {
    return nullptr;
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<T, Property>) {
    return std::visit([&](const auto& held) { return encode<Document>(held, format); }, value);
  } else if constexpr (requires { typename T::mapped_type; }) {
    Document object = Document::object();
    for (const auto& [key, item] : value) object[key] = encode<Document>(item, format);
    return object;
  } else if constexpr (requires { value.begin(); }) {
    Document list = Document::array();
    for (const auto& item : value) list.push_back(encode<Document>(item, format));
    return list;
  } else {
    Document object = Document::object();
    auto write_field = [&]<class Field>(const char* name, const Field& field, Need need = Need::optional,
                                        Form = Form::any) {
      if (need == Need::since_format_2 && (!is_in_format(need, format) || is_blank(field))) return;
      if constexpr (requires { field.has_value(); }) {
        if (field) object[name] = encode<Document>(*field, format);
      } else {
        object[name] = encode<Document>(field, format);
      }
    };
    visit_fields(value, write_field);
    return object;
  }
}

}  // namespace

template <class Part>
Json to_json(const Part& part) {
  return encode<Json>(part, kReportFormat);
}

template <class Part>
std::string write_json(const Part& part, Layout layout) {
  return encode<OrderedJson>(part, kReportFormat)
      .dump(layout == Layout::indented ? 2 : -1, ' ', false, OrderedJson::error_handler_t::replace);
}

template std::string write_json(const Report&, Layout);
template std::string write_json(const Device&, Layout);
template std::string write_json(const Result&, Layout);
template std::string write_json(const Sustained&, Layout);
template Json to_json(const Report&);
template Json to_json(const Device&);
template Json to_json(const Result&);
template Json to_json(const Sustained&);
template Json to_json(const Property&);

}  // namespace gpucensus
