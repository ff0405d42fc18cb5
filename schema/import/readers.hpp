// One reader per format. Each fills source, host, runtimes and devices, or gives nothing for another format.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "schema/import/import.hpp"
#include "schema/json.hpp"

namespace gpucensus::importing {

struct Text {
  std::span<const std::string_view> lines;  // trimmed, without the empty ones
  bool ends_with_line_break = false;
};

std::optional<Report> read_clinfo_text(const Text& text);
std::optional<Report> read_clinfo_raw(const Text& text);
std::optional<Report> read_device_query(const Text& text);
std::optional<Report> read_clpeak_text(const Text& text);

// These forgive a file whose JSON has another shape. What is missing is null, and has no items or text.
const OrderedJson& member(const OrderedJson& object, std::string_view key);
std::span<const OrderedJson> items(const OrderedJson& list);
std::string scalar_text(const OrderedJson& value);

std::optional<Report> read_clinfo_json(const OrderedJson& root);
std::optional<Report> read_clpeak_json(const OrderedJson& root);

Report read_clpeak_xml(std::string_view xml);

// Throws InvalidImport. `where` continues "...'s output is cut off: ".
[[noreturn]] void cut_off(std::string_view tool, std::string_view where);

// Throws InvalidImport past the limit of a report.
void check_device_count(std::size_t count);

}  // namespace gpucensus::importing
