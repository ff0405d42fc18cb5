// Turns the numbers in a suite's file into an argument's bytes, and back.
#include "probe/suite/value.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

template <class T>
T read_integer(const SuiteField& field) {
  constexpr double kExactDoubles = 0x1p53;
  Json json = field.json();
  // As in JSON Schema, 64.0 is an integer.
  if (const double number = json.is_number_float() ? json.get<double>() : kExactDoubles;
      std::abs(number) < kExactDoubles && number == std::floor(number)) {
    json = static_cast<std::int64_t>(number);
  }
  if (json.is_number_unsigned()) {
    if (std::in_range<T>(json.get<std::uint64_t>())) return json.get<T>();
  } else if (json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>())) {
    return json.get<T>();
  }
  field.fail(fmt::format("must be an integer from {} to {}", +std::numeric_limits<T>::min(),
                         +std::numeric_limits<T>::max()));
}

template <class T>
T read_float(const SuiteField& field) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Json& json = field.json();
  if (!json.is_number() && json != "nan" && json != "inf" && json != "-inf")
    field.fail(R"(must be a number, "nan", "inf" or "-inf")");
  const double number = json.is_number() ? json.get<double>()
                        : json == "nan"  ? std::numeric_limits<double>::quiet_NaN()
                        : json == "inf"  ? kInfinity
                                         : -kInfinity;
  T value;
  if constexpr (std::is_same_v<T, Half>) {
    value = Half::nearest(number);
  } else {
    value = static_cast<T>(number);
  }
  if (std::isfinite(number) && !std::isfinite(static_cast<double>(value)))
    field.fail("is too large for its type");
  return value;
}

Json number_json(const Array& numbers, std::size_t index) {
  const double number = numbers.at(index);
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
  const std::string text = numbers.text_at(index);
  return element_info(numbers.type).kind == 'f' ? Json(parse_decimal(text).value_or(number))
                                                : Json::parse(text);
}

}  // namespace

std::string NumericType::name() const {
  return std::string(element_info(element).opencl_name) + (length == 1 ? "" : std::to_string(length));
}

const std::vector<NumericType>& NumericType::all() {
  static const std::vector<NumericType> types = [] {
    std::vector<NumericType> list;
    for (const ElementInfo& info : kElementTypes) {
      for (const std::size_t lanes : {1, 2, 3, 4, 8, 16}) list.push_back({info.type, lanes});
    }
    return list;
  }();
  return types;
}

std::optional<NumericType> NumericType::named(std::string_view name) {
  const auto found = std::ranges::find(all(), name, &NumericType::name);
  return found == all().end() ? std::nullopt : std::optional(*found);
}

std::optional<NumericType> type_of(const ValueArgument& value) {
  if (!value.type) return std::nullopt;
  return NumericType{*value.type, value.bytes.size() / element_info(*value.type).size_bytes};
}

ValueArgument read_numbers(NumericType type, const SuiteField& numbers) {
  ValueArgument value{type.element};
  for (const SuiteField& field :
       type.length == 1 ? std::vector{numbers} : numbers.items(type.length, type.length)) {
    with_element_type(type.element, [&]<class T>(T element) {
      if constexpr (std::is_integral_v<T>) {
        element = read_integer<T>(field);
      } else {
        element = read_float<T>(field);
      }
      value.bytes.append(reinterpret_cast<const char*>(&element), sizeof element);
    });
  }
  return value;
}

ValueArgument read_hexadecimal(const SuiteField& digits) {
  const std::string text = lower_case(digits.text());
  if (text.empty() || text.size() % 2 != 0 || text.size() > 2 * kMaxValueBytes ||
      text.find_first_not_of("0123456789abcdef") != text.npos) {
    digits.fail(fmt::format("must be 1 to {} bytes, as two hexadecimal digits each", kMaxValueBytes));
  }
  ValueArgument value;
  for (std::size_t at = 0; at < text.size(); at += 2)
    value.bytes.push_back(static_cast<char>(std::stoi(text.substr(at, 2), nullptr, 16)));
  return value;
}

OrderedJson value_json(const ValueArgument& value) {
  if (const std::optional<NumericType> type = type_of(value); type && NumericType::named(type->name())) {
    const Array numbers{type->element, {type->length}, value.bytes};
    Json list = Json::array();
    for (std::size_t i = 0; i < type->length; ++i) list.push_back(number_json(numbers, i));
    const Json& spelled = type->length == 1 ? list[0] : list;
    if (read_numbers(*type, SuiteField(spelled)) == value) return {{type->name(), OrderedJson(spelled)}};
  }
  std::string digits;
  for (const char byte : value.bytes) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return {{"bytes", digits}};
}

}  // namespace gpucensus
