// Reads and validates reports in one pass: the parser's events go straight into the typed structs, so
// the first fault ends the reading and no document tree is ever built.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "schema/report_fields.hpp"
#include "schema/report_json.hpp"

namespace gpucensus {
namespace {

// A fault in the value being read. The reader adds where that is, and then `member` if there is one.
struct Fault {
  std::string cause;
  std::string member;
};

enum class Bracket { object, list };
using Token =
    std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string_view, Bracket>;

struct Shape;

// The place that the next JSON value goes to.
struct Slot {
  void* target = nullptr;
  const Shape* shape = nullptr;
  Need need = Need::required;
  Form form = Form::any;
};

// An object or list that is still open.
struct Frame {
  Slot slot;
  Bracket bracket = Bracket::object;
  std::string key;         // of the member being read
  std::size_t count = 0;   // members or items begun
  std::uint32_t seen = 0;  // a bit for each field of a struct
  bool in_member = false;
};

// How one C++ type is read. `take` gets the value or its opening bracket, and returns what to fill.
struct Shape {
  Slot (*take)(const Slot&, const Token&);
  Slot (*next)(Frame&);
  void (*close)(Frame&);
};

template <class T>
Slot slot_of(T& target, Need need = Need::required, Form form = Form::any);

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

// In `mask`, 9 stands for a digit and x for a lower-case hexadecimal one.
bool fits_mask(std::string_view text, std::string_view mask) {
  return std::ranges::equal(text, mask, [](char c, char m) {
    if (m == '9') return is_digit(c);
    return m == 'x' ? is_digit(c) || (c >= 'a' && c <= 'f') : c == m;
  });
}

bool is_identifier(std::string_view text) {
  return !text.empty() && text.size() <= 64 && is_lower(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_lower(c) || is_digit(c) || c == '_'; });
}

bool is_timestamp(std::string_view text) {
  if (!fits_mask(text.substr(0, 19), "9999-99-99T99:99:99")) return false;
  const auto within = [&](std::size_t at, std::string_view low, std::string_view high) {
    return text.substr(at, 2) >= low && text.substr(at, 2) <= high;
  };
  if (!within(5, "01", "12") || !within(8, "01", "31") || !within(11, "00", "23") ||
      !within(14, "00", "59") || !within(17, "00", "60")) {
    return false;
  }
  text.remove_prefix(19);
  if (text.starts_with('.')) {
    const std::size_t end = text.find_first_not_of("0123456789", 1);
    if (end < 2 || end > 10) return false;
    text.remove_prefix(end);
  }
  return text == "Z" || fits_mask(text, "+99:99") || fits_mask(text, "-99:99");
}

bool longer_than(std::string_view text, std::size_t characters) {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  return text.size() > characters &&
         static_cast<std::size_t>(std::ranges::count_if(text, starts_character)) > characters;
}

void check_text(std::string_view text, Form form) {
  const std::size_t limit = form == Form::long_text ? kMaxTextLength : kMaxNameLength;
  if (longer_than(text, limit)) throw Fault{fmt::format("is longer than {} characters", limit)};
  if (form == Form::identifier && !is_identifier(text)) {
    throw Fault{"must be a name of up to 64 lower-case letters, digits and underscores, like median3"};
  }
  if (form == Form::uuid && !fits_mask(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")) {
    throw Fault{"must be a UUID in lower case"};
  }
  if (form == Form::timestamp && !is_timestamp(text)) {
    throw Fault{"must be an RFC 3339 time, like 2026-01-31T12:00:00Z"};
  }
}

[[noreturn]] void mismatch(std::string_view wanted, const Token& token) {
  constexpr std::array kFound{"null", "true or false", "a number", "a number", "a number", "text"};
  const auto* bracket = std::get_if<Bracket>(&token);
  const char* found = !bracket ? kFound[token.index()] : *bracket == Bracket::list ? "a list" : "an object";
  throw Fault{fmt::format("must be {}, not {}", wanted, found)};
}

void expect(Bracket bracket, const Token& token) {
  if (token != Token{bracket}) mismatch(bracket == Bracket::list ? "a list" : "an object", token);
}

std::string_view text_of(const Token& token, Form form) {
  const auto* text = std::get_if<std::string_view>(&token);
  if (!text) mismatch("text", token);
  check_text(*text, form);
  return *text;
}

double number_of(const Token& token) {
  if (const auto* real = std::get_if<double>(&token)) return *real;
  if (const auto* whole = std::get_if<std::int64_t>(&token)) return static_cast<double>(*whole);
  if (const auto* large = std::get_if<std::uint64_t>(&token)) return static_cast<double>(*large);
  mismatch("a number", token);
}

// As in JSON Schema, 4.0 is a whole number.
std::uint64_t whole_of(const Token& token, std::uint64_t most) {
  const double number = number_of(token);
  std::optional<std::uint64_t> whole;
  if (const auto* large = std::get_if<std::uint64_t>(&token)) {
    whole = *large;
  } else if (number >= 0 && number < 0x1p64 && number == std::floor(number)) {
    const auto* exact = std::get_if<std::int64_t>(&token);
    whole = exact ? static_cast<std::uint64_t>(*exact) : static_cast<std::uint64_t>(number);
  }
  if (!whole || *whole > most) throw Fault{fmt::format("must be a whole number from 0 to {}", most)};
  return *whole;
}

template <NamedEnum Enum>
Enum enum_of(const Token& token) {
  if (const auto value = from_name<Enum>(text_of(token, Form::any))) return *value;
  std::string choices;
  for (const char* name : names_of(Enum{})) choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name);
  throw Fault{"must be one of " + choices};
}

void check_count(const Frame& frame, std::size_t most) {
  if (frame.count >= most) throw Fault{fmt::format("has more than {} items", most)};
}

// What must hold between the fields of one struct.
void check_whole(const auto&) {}
void check_whole(const Result& result) {
  if (result.status == Status::ok && !result.value) throw Fault{"is required when the status is ok", "value"};
  if (result.status != Status::ok && result.value)
    throw Fault{"is allowed only when the status is ok", "value"};
}
void check_whole(const Report& report) {
  if (report.format == kReportFormat) return;
  throw InvalidReport("format",
                      fmt::format("is {}, and this version reads format {}", report.format, kReportFormat));
}

template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept Struct = std::is_class_v<T> && std::is_aggregate_v<T>;

// An item of a property's list. The first item decides whether the list holds text or numbers.
Slot take_property_item(const Slot& slot, const Token& token) {
  Property& property = *static_cast<Property*>(slot.target);
  auto* texts = std::get_if<std::vector<std::string>>(&property);
  if (texts && (!texts->empty() || std::holds_alternative<std::string_view>(token))) {
    texts->emplace_back(text_of(token, Form::any));
    return {};
  }
  if (texts) property = std::vector<std::uint64_t>{};
  std::get<std::vector<std::uint64_t>>(property).push_back(whole_of(token, UINT64_MAX));
  return {};
}
constexpr Shape kPropertyItem{take_property_item, nullptr, nullptr};

void take_property(Property& property, const Token& token) {
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, Bracket>) {
          if (held == Bracket::object) mismatch("text, a number, true, false, null or a list", token);
          property = std::vector<std::string>{};
        } else if constexpr (std::is_same_v<Held, std::string_view>) {
          property = std::string(text_of(token, Form::long_text));
        } else {
          property = held;
        }
      },
      token);
}

template <class T>
Slot take(const Slot& slot, const Token& token) {
  T& target = *static_cast<T*>(slot.target);
  if constexpr (Optional<T>) {
    const Slot inner = slot_of(target.emplace(), slot.need, slot.form);
    return inner.shape->take(inner, token);
  } else if constexpr (std::is_same_v<T, Property>) {
    take_property(target, token);
  } else if constexpr (std::is_same_v<T, std::string>) {
    target = text_of(token, slot.form);
  } else if constexpr (std::is_same_v<T, bool>) {
    if (!std::holds_alternative<bool>(token)) mismatch("true or false", token);
    target = std::get<bool>(token);
  } else if constexpr (std::is_same_v<T, double>) {
    target = number_of(token);
    if (slot.form == Form::non_negative && target < 0) throw Fault{"must not be negative"};
  } else if constexpr (std::is_unsigned_v<T>) {
    target = static_cast<T>(whole_of(token, std::numeric_limits<T>::max()));
  } else if constexpr (NamedEnum<T>) {
    target = enum_of<T>(token);
  } else {
    expect(List<T> ? Bracket::list : Bracket::object, token);
  }
  return slot;
}

struct FieldFinder {
  Frame& frame;
  Slot found;
  std::uint32_t bit = 1;

  void operator()(std::string_view name, auto& value, Need need = Need::optional, Form form = Form::any) {
    if (name == frame.key) {
      if (frame.seen & bit) throw Fault{"is given twice", frame.key};
      frame.seen |= bit;
      found = slot_of(value, need, form);
    }
    bit <<= 1;
  }
};

struct RequiredFields {
  std::uint32_t seen;

  void operator()(const char* name, auto&, Need need = Need::optional, Form = Form::any) {
    if (need == Need::required && !(seen & 1)) throw Fault{"is required", name};
    seen >>= 1;
  }
};

template <class T>
Slot next(Frame& frame) {
  [[maybe_unused]] T& target = *static_cast<T*>(frame.slot.target);
  if constexpr (std::is_same_v<T, Property>) {
    check_count(frame, kMaxItems);
    return {&target, &kPropertyItem};
  } else if constexpr (List<T>) {
    check_count(frame, std::is_same_v<T, std::vector<Device>> ? kMaxDevices : kMaxItems);
    return slot_of(target.emplace_back(), Need::required, frame.slot.form);
  } else if constexpr (Map<T>) {
    check_count(frame, kMaxItems);
    const auto place = target.try_emplace(target.end(), frame.key);
    if (target.size() == frame.count) throw Fault{"is given twice", frame.key};
    return slot_of(place->second, Need::required, frame.slot.form);
  } else if constexpr (Struct<T>) {
    FieldFinder finder{frame};
    visit_fields(target, finder);
    if (!finder.found.shape) throw Fault{"is not a field of a report", frame.key};
    return finder.found;
  } else {
    return {};
  }
}

template <class T>
void close([[maybe_unused]] Frame& frame) {
  if constexpr (Struct<T>) {
    T& target = *static_cast<T*>(frame.slot.target);
    RequiredFields required{frame.seen};
    visit_fields(target, required);
    check_whole(target);
  }
}

template <class T>
Slot slot_of(T& target, Need need, Form form) {
  static constexpr Shape kShape{take<T>, next<T>, close<T>};
  return {&target, &kShape, need, form};
}

// nlohmann's SAX interface.
class Reader {
 public:
  explicit Reader(Slot root) : pending_(root) { frames_.reserve(kMaxNesting); }

  bool null() { return value(std::monostate{}); }
  bool boolean(bool truth) { return value(truth); }
  bool number_integer(std::int64_t number) { return value(number); }
  bool number_unsigned(std::uint64_t number) {
    return number <= INT64_MAX ? value(static_cast<std::int64_t>(number)) : value(number);
  }
  bool number_float(double number, const std::string&) { return value(number); }
  bool string(const std::string& text) { return value(std::string_view(text)); }
  static bool binary(nlohmann::json::binary_t&) { return false; }
  bool start_object(std::size_t) { return value(Bracket::object); }
  bool start_array(std::size_t) { return value(Bracket::list); }
  bool end_object() { return end(); }
  bool end_array() { return end(); }

  bool key(const std::string& name) {
    if (longer_than(name, kMaxNameLength))
      throw Fault{fmt::format("has a key longer than {} characters", kMaxNameLength)};
    frames_.back().key = name;
    begin_member();
    return true;
  }

  // The parser's own message ends by quoting the input, which may be long or invalid UTF-8.
  static bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) {
    if (error.id == 406) throw Fault{"is too large a number"};
    std::string_view message = error.what();
    message = message.substr(0, message.find("; last read"));
    message.remove_prefix(std::min(message.size(), message.find("at line")));
    throw InvalidReport("", fmt::format("not valid JSON {}", message));
  }

  std::string path(const std::string& member) const {
    std::string text;
    for (const Frame& frame : frames_) {
      if (!frame.in_member) break;
      text += frame.bracket == Bracket::list ? fmt::format("[{}]", frame.count - 1) : "." + frame.key;
    }
    if (!member.empty()) text += "." + member;
    return text.starts_with('.') ? text.substr(1) : text;
  }

 private:
  void begin_member() {
    Frame& frame = frames_.back();
    pending_ = frame.slot.shape->next(frame);
    ++frame.count;
    frame.in_member = true;
  }

  bool value(const Token& token) {
    if (!frames_.empty() && frames_.back().bracket == Bracket::list) begin_member();
    const bool unknown = pending_.need == Need::optional && std::holds_alternative<std::monostate>(token);
    const Slot filled = unknown ? Slot{} : pending_.shape->take(pending_, token);
    if (const auto* bracket = std::get_if<Bracket>(&token)) {
      frames_.push_back({filled, *bracket});
    } else if (!frames_.empty()) {
      frames_.back().in_member = false;
    }
    return true;
  }

  bool end() {
    frames_.back().slot.shape->close(frames_.back());
    frames_.pop_back();
    if (!frames_.empty()) frames_.back().in_member = false;
    return true;
  }

  Slot pending_;
  std::vector<Frame> frames_;
};

// No report nests this deeply, so the reader stops sooner; this only names the real cause.
bool nests_too_deeply(std::string_view text) {
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= kMaxNesting; ++i) {
    const char c = text[i];
    if (quoted && c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}') && depth > 0) --depth;
  }
  return depth > kMaxNesting;
}

void check_document(std::string_view text) {
  const auto refuse = [](const std::string& cause) { throw InvalidReport("", cause); };
  if (text.size() > kMaxReportBytes)
    refuse(fmt::format("larger than the limit of {} bytes", kMaxReportBytes));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    refuse("saved as UTF-16: save it as UTF-8");
  if (text.find('\0') != std::string_view::npos) refuse("not JSON: it holds a NUL byte");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) refuse("empty: expected a report in JSON");
  if (text[start] != '{' && text[start] != '[') {
    refuse("not JSON: a report starts with {, so remove any text above it, or import another tool's output");
  }
}

}  // namespace

template <class Part>
Part read_json(std::string_view text) {
  check_document(text);
  Part part;
  Reader reader(slot_of(part));
  try {
    nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &reader);
  } catch (const Fault& fault) {
    if (nests_too_deeply(text))
      throw InvalidReport("", fmt::format("nested more than {} levels deep", kMaxNesting));
    if constexpr (std::is_same_v<Part, Report>)
      check_whole(part);  // a later format's fields are not the cause
    throw InvalidReport(reader.path(fault.member), fault.cause);
  }
  return part;
}

template Report read_json(std::string_view);
template Device read_json(std::string_view);
template Result read_json(std::string_view);
template Sustained read_json(std::string_view);

}  // namespace gpucensus
