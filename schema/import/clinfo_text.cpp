// Reads the text of clinfo ("Label   value") and of AMD's program of that name ("Label: value"). Both print
// every platform, then each platform's name again with its devices. Indentation is not relied on.
#include <fmt/core.h>

#include <utility>

#include "schema/import/clinfo.hpp"
#include "schema/properties.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

struct Label {
  std::string_view text;
  std::string_view properties;
};
constexpr Label kLabels[]{
#define LABEL(text, properties) {text, properties},
#define WORD(type, word, constant)
#include "schema/import/clinfo_wording.def"
#undef WORD
#undef LABEL
};

struct Word {
  OpenClType type;
  std::string_view text;
  std::string_view constant;
};
constexpr Word kWords[]{
#define LABEL(text, properties)
#define WORD(type, word, constant) {OpenClType::type, word, #constant},
#include "schema/import/clinfo_wording.def"  // NOLINT(readability-duplicate-include)
#undef WORD
#undef LABEL
};

// Empty for a word that is not known.
std::string_view constant_for(OpenClType type, std::string_view text) {
  const auto* found = std::ranges::find_if(
      kWords, [&](const Word& word) { return word.type == type && equal_ignoring_case(word.text, text); });
  return found == std::end(kWords) ? std::string_view() : found->constant;
}

struct Dialect {
  std::string_view source_version;
  std::string_view opens_platform;
  std::string_view opens_device;
  std::array<std::string_view, 2> separators;
};
constexpr Dialect kClinfo{"", "Platform Name", "Device Name", {"  ", "\t"}};
constexpr Dialect kAmd{"AMD", "Platform Profile", "Device Type", {":", ":"}};

struct Row {
  std::string_view label;
  std::string_view value;
};

Row parse_row(std::string_view line, const Dialect& dialect) {
  const std::size_t gap = std::min(line.find(dialect.separators[0]), line.find(dialect.separators[1]));
  if (gap == line.npos) return {line, {}};
  return {trim(line.substr(0, gap)), trim(line.substr(gap + 1))};
}

// A value without its unit or the remark after it: "49152 (48KiB)", "980MHz", and AMD's "10deh".
std::string number_spelling(std::string_view text) {
  text = text.substr(0, text.find(' '));
  if (text.starts_with("0x")) return std::string(text);
  if (text.ends_with('h')) return fmt::format("0x{}", text.substr(0, text.size() - 1));
  const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits));
  const std::string_view unit = text.substr(digits.size());
  return std::string(unit.empty() || unit == "ns" || equal_ignoring_case(unit, "MHz") ? digits : "");
}

// "OpenCL C    0x400000 (1.0.0)" becomes "OpenCL C:0x400000". Empty for anything else.
std::string version_spelling(std::string_view text) {
  const std::size_t bracket = text.rfind(" (");
  const std::string_view rest = trim(text.substr(0, bracket));
  const std::size_t gap = rest.find_last_of(kSpaces);
  if (bracket == text.npos || gap == rest.npos || !parse_integer(rest.substr(gap + 1))) return {};
  const std::string_view name = trim(rest.substr(0, gap));
  if (contains(name, "  ") || contains(name, "\t")) return {};  // a labelled line
  return fmt::format("{}:{} ", name, rest.substr(gap + 1));
}

constexpr std::size_t kMostBannerLines = 8;

class Reader {
 public:
  Reader(std::span<const std::string_view> lines, const Dialect& dialect)
      : lines_(lines), dialect_(dialect) {}

  ClinfoOutput read() {
    while (!lines_.empty()) take(parse_row(pop(), dialect_));
    return std::move(output_);
  }

 private:
  std::string_view pop() { return std::exchange(lines_, lines_.subspan(1)).front(); }
  Row peek() const { return lines_.empty() ? Row() : parse_row(lines_.front(), dialect_); }

  // Looks past a driver's banner, which has no second column.
  bool devices_follow() const {
    const auto near = lines_.first(std::min<std::size_t>(lines_.size(), kMostBannerLines + 1));
    for (const std::string_view line : near) {
      const Row row = parse_row(line, dialect_);
      if (row.label == "Number of devices" || row.label == dialect_.opens_device) return true;
      if (!row.value.empty()) break;
    }
    return false;
  }

  void take(const Row& row) {
    if (row.label == "Number of platforms") return output_.state_platforms(row.value);
    if (row.label.starts_with("ICD loader ")) return take_properties(output_.loader, row);
    // What follows these repeats labels, and describes no device of the machine.
    if (row.label == "NULL platform behavior") closed_ = true;
    if (row.label.starts_with("Number of off")) in_devices_ = false;
    if (closed_) return;

    if (row.label == "Platform Name" && devices_follow()) {
      if (++headings_ > output_.platforms.size()) take_properties(output_.add_platform().properties, row);
      in_devices_ = true;
    } else if (headings_ == 0) {
      if (row.label == dialect_.opens_platform) output_.add_platform();
      if (!output_.platforms.empty()) take_properties(output_.platforms.back().properties, row);
    } else if (in_devices_) {
      ClinfoPlatform& platform = output_.platforms[headings_ - 1];
      if (row.label == "Number of devices") platform.state_devices(row.value);
      if (row.label == dialect_.opens_device) platform.add_device();
      if (!platform.devices.empty()) take_properties(platform.devices.back(), row);
    }
  }

  void take_properties(Properties& properties, const Row& row) {
    const auto* label = std::ranges::find_if(
        kLabels, [&](const Label& known) { return equal_ignoring_case(known.text, row.label); });
    if (label == std::end(kLabels)) return;
    const std::vector<std::string_view> names = split(label->properties, " ");
    const bool failed = is_failed_query(row.value);
    // Several values on a line stand as "16384x16384 pixels", "4 / 4", "9.0" or "64, Little-Endian".
    const auto values =
        names.size() == 1 || failed ? std::vector(names.size(), row.value) : split(row.value, "x/.,");
    for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
      if (failed) {
        take_raw(properties, names[i], row.value);
      } else if (const auto raw =
                     raw_spelling(*find_property(names[i]), values[i] == "(n/a)" ? "" : values[i])) {
        take_raw(properties, names[i], *raw);
      }
    }
  }

  std::optional<std::string> raw_spelling(const PropertyInfo& property, std::string_view value) {
    switch (property.kind()) {
      case PropertyKind::text:
        if (property.name == "CL_DEVICE_EXTENSIONS") refuse_wrapped();
        return std::string(value);
      case PropertyKind::number:
        return number_spelling(value);
      case PropertyKind::numbers:
        return list_of_numbers(value);
      case PropertyKind::texts:
        return list_of_versions(value);
      default:
        return value.empty() || value.starts_with('(') ? flags_below(property.type)
                                                       : words(property.type, value);
    }
  }

  std::string list_of_numbers(std::string_view first) {
    std::string list;
    for (const std::string_view number : split(first, "x,")) list += fmt::format("{} ", number);
    while (peek().label.starts_with("Max work items["))
      list += fmt::format("{} ", parse_row(pop(), dialect_).value);
    return list;
  }

  std::string list_of_versions(std::string_view first) {
    std::string list = version_spelling(first);
    while (!list.empty() && !lines_.empty() && !version_spelling(lines_.front()).empty() &&
           !is_label(peek().label)) {
      list += version_spelling(pop());
    }
    return list;
  }

  std::string flags_below(OpenClType type) {
    std::string list;
    for (Row row = peek(); type != OpenClType::boolean && !constant_for(type, row.label).empty();
         row = peek()) {
      if (row.value == "Yes") list += fmt::format("{} ", constant_for(type, row.label));
      pop();
    }
    return list;
  }

  // Nothing if a word is not known, since a part of a list would pass for all of it.
  static std::optional<std::string> words(OpenClType type, std::string_view value) {
    std::string list;
    for (const std::string_view word : split(value, ",|")) {
      const std::string_view constant = word.starts_with("CL_") ? word : constant_for(type, word);
      if (constant.empty()) return {};
      list += fmt::format("{} ", constant);
    }
    return list;
  }

  static bool is_label(std::string_view text) { return std::ranges::count(kLabels, text, &Label::text) > 0; }

  void refuse_wrapped() const {
    const std::string_view next = lines_.empty() ? "" : lines_.front();
    if (contains(next, "cl_") &&
        next.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_ ") == next.npos) {
      throw InvalidImport(
          "the list of extensions is wrapped over several lines, as when copied from a terminal: "
          "save the output with `clinfo > clinfo.txt`");
    }
  }

  std::span<const std::string_view> lines_;  // not yet read
  const Dialect& dialect_;
  ClinfoOutput output_;
  std::size_t headings_ = 0;  // platforms whose devices have begun
  bool in_devices_ = false;
  bool closed_ = false;
};

}  // namespace

std::optional<Report> read_clinfo_text(const Text& text) {
  constexpr std::string_view kCount = "Number of platforms";
  const auto first = std::ranges::find_if(text.lines, [&](std::string_view line) {
    return line.starts_with(kCount) || line.starts_with("Platform Name  ");
  });
  if (first == text.lines.end()) return {};
  const Dialect& dialect = first->starts_with("Number of platforms:") ? kAmd : kClinfo;
  if (first->starts_with(kCount) && parse_row(*first, dialect).label != kCount) {
    throw InvalidImport(
        "clinfo's columns are run together, as when copied from a web page: save the output with "
        "`clinfo > clinfo.txt`");
  }
  const std::string_view last_line = text.ends_with_line_break ? "" : text.lines.back();
  // AMD's program ends on this line; the other always goes on after it.
  if (parse_row(last_line, dialect).label == "Device Extensions")
    cut_off("clinfo", "it stops in a list of extensions");

  Report report = Reader({first, text.lines.end()}, dialect).read().finish(last_line);
  report.source.version = dialect.source_version;
  return report;
}

}  // namespace gpucensus::importing
