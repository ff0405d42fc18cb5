// Turns JSON into a report's structs, and refuses whatever report.schema.json refuses.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "schema/json.hpp"
#include "schema/report_fields.hpp"
#include "schema/report_json.hpp"
#include "schema/report_upgrade.hpp"
#include "schema/suite.hpp"
#include "schema/text.hpp"
#include "schema/time.hpp"

namespace gpucensus {
namespace {

// Each enclosing object or list puts its own step in front of `path`, as the exception passes through it.
struct Fault {
  std::string cause;
  std::string path;
};

[[noreturn]] void mismatch(std::string_view wanted, const Json& found) {
  const char* words = found.is_null()      ? "null"
                      : found.is_boolean() ? "true or false"
                      : found.is_number()  ? "a number"
                      : found.is_string()  ? "text"
                      : found.is_array()   ? "a list"
                                           : "an object";
  throw Fault{fmt::format("must be {}, not {}", wanted, words)};
}

bool longer_than(std::string_view text, std::size_t characters) {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  return text.size() > characters &&
         std::cmp_greater(std::ranges::count_if(text, starts_character), characters);
}

bool is_identifier(std::string_view text) {
  const auto allowed = [](char c) { return (is_letter(c) && c == lower(c)) || is_digit(c) || c == '_'; };
  return !text.empty() && text.size() <= 64 && is_letter(text[0]) && std::ranges::all_of(text, allowed);
}

const std::string& text_of(const Json& json, Form form) {
  if (!json.is_string()) mismatch("text", json);
  const auto& text = json.get_ref<const std::string&>();
  const std::size_t limit = form == Form::long_text ? kMaxTextLength : kMaxNameLength;
  if (longer_than(text, limit)) throw Fault{fmt::format("is longer than {} characters", limit)};
  const std::string_view suite = form == Form::workload ? suite_of(text) : "";
  if (!suite.empty() && !(is_suite_name(suite) && is_suite_name(text.substr(suite.size() + 1))))
    throw Fault{"must be a suite's name and a test's, like camera/nv21"};
  if ((form == Form::identifier || form == Form::workload) && suite.empty() && !is_identifier(text))
    throw Fault{"must be a name of up to 64 lower-case letters, digits and underscores, like median3"};
  if (form == Form::uuid && !fits_mask(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"))
    throw Fault{"must be a UUID in lower case"};
  if (form == Form::timestamp && !parse_rfc3339(text))
    throw Fault{"must be an RFC 3339 time, like 2026-01-31T12:00:00Z"};
  if (form == Form::date && !text.empty() && !fits_mask(text.substr(0, 10), "9999-99-99"))
    throw Fault{"must be a date, like 2026-01-31"};
  return text;
}

// As in JSON Schema, 4.0 is a whole number.
std::uint64_t whole_of(const Json& json, std::uint64_t most) {
  if (!json.is_number()) mismatch("a number", json);
  const auto number = json.get<double>();
  const bool whole =
      json.is_number_unsigned() || (number >= 0 && number < 0x1p64 && number == std::floor(number));
  if (!whole || json.get<std::uint64_t>() > most)
    throw Fault{fmt::format("must be a whole number from 0 to {}", most)};
  return json.get<std::uint64_t>();
}

void check_count(const Json& json, std::size_t most) {
  if (json.size() > most) throw Fault{fmt::format("has more than {} items", most)};
}

void check_keys(const Json& object) {
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (longer_than(key, kMaxNameLength))
      throw Fault{fmt::format("has a key longer than {} characters", kMaxNameLength)};
  }
}

class Reader {
 public:
  explicit Reader(std::uint32_t format) : format_(format) {}

  void read(const Json& json, std::string& text, Form form) const { text = text_of(json, form); }

  void read(const Json& json, bool& flag, Form) const {
    if (!json.is_boolean()) mismatch("true or false", json);
    flag = json.get<bool>();
  }

  void read(const Json& json, double& number, Form form) const {
    if (!json.is_number()) mismatch("a number", json);
    number = json.get<double>();
    if (form == Form::non_negative && number < 0) throw Fault{"must not be negative"};
  }

  template <std::unsigned_integral Whole>
  void read(const Json& json, Whole& whole, Form) const {
    whole = static_cast<Whole>(whole_of(json, std::numeric_limits<Whole>::max()));
  }

  template <NamedEnum Enum>
  void read(const Json& json, Enum& value, Form) const {
    const auto named = from_name<Enum>(text_of(json, Form::any));
    if (!named) throw Fault{fmt::format("must be one of {}", fmt::join(names_of(Enum{}), ", "))};
    value = *named;
  }

  template <class T>
  void read(const Json& json, std::optional<T>& value, Form form) const {
    read(json, value.emplace(), form);
  }

  template <class T>
  void read(const Json& json, std::vector<T>& items, Form form) const {
    if (!json.is_array()) mismatch("a list", json);
    check_count(json, std::is_same_v<T, Device> ? kMaxDevices : kMaxItems);
    items.reserve(json.size());
    try {
      for (const Json& item : json) read(item, items.emplace_back(), form);
    } catch (Fault& fault) {
      fault.path.insert(0, fmt::format("[{}]", items.size() - 1));
      throw;
    }
  }

  template <class T>
  void read(const Json& json, std::map<std::string, T, std::less<>>& map, Form form) const {
    if (!json.is_object()) mismatch("an object", json);
    check_count(json, kMaxItems);
    check_keys(json);
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>())
      read_member(key, value, map.try_emplace(map.end(), key)->second, form);
  }

  // The first item of a list decides whether the list holds text or numbers.
  void read(const Json& json, Property& property, Form) const {
    if (json.is_object()) mismatch("text, a number, true, false, null or a list", json);
    if (json.is_boolean()) property = json.get<bool>();
    if (json.is_string()) property = text_of(json, Form::long_text);
    if (json.is_number_float()) property = json.get<double>();
    if (json.is_number_integer()) property = json.get<std::int64_t>();
    if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX)
      property = json.get<std::uint64_t>();
    if (!json.is_array()) return;
    if (json.empty() || json.front().is_string()) {
      read(json, property.emplace<std::vector<std::string>>(), Form::any);
    } else {
      read(json, property.emplace<std::vector<std::uint64_t>>(), Form::any);
    }
  }

  template <class Part>
    requires std::is_aggregate_v<Part>
  void read(const Json& json, Part& part, Form) const {
    if (!json.is_object()) mismatch("an object", json);
    std::size_t known = 0;
    std::string_view missing;
    auto read_field = [&](std::string_view name, auto& value, Need need = Need::optional,
                          Form form = Form::any) {
      const auto member = is_in_format(need, format_) ? json.find(name) : json.end();
      if (member == json.end() && need == Need::required && missing.empty()) missing = name;
      if (member == json.end()) return;
      ++known;
      if (need == Need::required || !member->is_null()) read_member(name, *member, value, form);
    };
    visit_fields(part, read_field);
    if (known != json.size()) refuse_unknown_field(json, part);
    if (!missing.empty()) throw Fault{"is required", fmt::format(".{}", missing)};
    if constexpr (std::is_same_v<Part, Result>) check_result(part);
  }

 private:
  void read_member(std::string_view key, const Json& json, auto& value, Form form) const {
    try {
      read(json, value, form);
    } catch (Fault& fault) {
      fault.path.insert(0, fmt::format(".{}", key));
      throw;
    }
  }

  void refuse_unknown_field(const Json& object, auto& part) const {
    check_keys(object);
    for (const auto& member : object.get_ref<const Json::object_t&>()) {
      std::optional<Need> found;
      auto find = [&](std::string_view name, auto&, Need need = Need::optional, Form = Form::any) {
        if (name == member.first) found = need;
      };
      visit_fields(part, find);
      if (!found) throw Fault{"is not a field of a report", "." + member.first};
      if (!is_in_format(*found, format_))
        throw Fault{fmt::format("is not a field of format {}", format_), "." + member.first};
    }
  }

  void check_result(const Result& result) const {
    if (suite_of(result.workload).empty() ? !result.digest.empty() : !is_digest(result.digest))
      throw Fault{"must be 16 to 64 hexadecimal digits for a user's test, and absent otherwise", ".digest"};
    // Since format 2, a check that measures nothing passes with neither a value nor a unit.
    if (result.status == Status::ok && !result.value && (format_ == 1 || !result.unit.empty()))
      throw Fault{"is required when the status is ok", ".value"};
    if (result.status != Status::ok && result.value)
      throw Fault{"is allowed only when the status is ok", ".value"};
  }

  std::uint32_t format_;
};

// The format is read first, so that a later one is not refused for its new fields.
std::uint32_t format_of(const Json& report) {
  const auto format = report.find("format");
  if (format == report.end() || !format->is_number()) return kReportFormat;
  for (std::uint32_t known = 1; known <= kReportFormat; ++known) {
    if (*format == known) return known;
  }
  throw InvalidReport(
      "format", fmt::format("is {}, and this version reads up to format {}", format->dump(), kReportFormat));
}

}  // namespace

template <class Part>
Part from_json(const Json& json) {
  constexpr bool kWhole = std::is_same_v<Part, Report>;
  Part part;
  try {
    Reader(kWhole ? format_of(json) : kReportFormat).read(json, part, Form::any);
  } catch (const Fault& fault) {
    throw InvalidReport(fault.path.substr(fault.path.starts_with('.') ? 1 : 0), fault.cause);
  }
  if constexpr (kWhole) upgrade(part);
  return part;
}

template <class Part>
Part read_json(std::string_view text) {
  if (text.size() > kMaxReportBytes)
    throw InvalidReport("", fmt::format("larger than the limit of {} bytes", kMaxReportBytes));
  const std::string_view body = trim(without_byte_order_mark(text));
  if (!body.empty() && !is_utf16(body) && body[0] != '{' && body[0] != '[') {
    throw InvalidReport(
        "", "not JSON: a report starts with {, so remove any text above it, or import another tool's output");
  }
  try {
    return from_json<Part>(parse_json(text));
  } catch (const InvalidJson& error) {
    throw InvalidReport(error.path(), error.what());
  }
}

template Report read_json(std::string_view);
template Device read_json(std::string_view);
template Result read_json(std::string_view);
template Sustained read_json(std::string_view);
template Properties from_json(const Json&);
template Report from_json(const Json&);
template Device from_json(const Json&);
template Result from_json(const Json&);
template Sustained from_json(const Json&);

}  // namespace gpucensus
