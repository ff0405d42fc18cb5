// Reads clpeak's log: "Platform: ...", "Device: ...", facts about the device, then each test's title and
// figures.
#include "schema/import/clpeak.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

struct LogRow {
  std::string_view label;
  std::string_view value;
};

LogRow parse_log_row(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == line.npos) return {line, {}};
  return {trim(line.substr(0, colon)), trim(line.substr(colon + 1))};
}

// Releases from 2.0 on may number them, as in "Device 0".
bool is_heading(const LogRow& row, std::string_view word) {
  return trim(row.label, " 0123456789") == word && !row.value.empty();
}

// "Integer compute (GIOPS)" is the title "Integer compute"; "1.2 (Linux ARM)" is the driver 1.2.
LogRow without_remark(std::string_view text) {
  const std::size_t open = text.rfind('(');
  if (open == text.npos || !text.ends_with(')')) return {text, {}};
  return {trim(text.substr(0, open)), text.substr(open + 1, text.size() - open - 2)};
}

bool is_clpeak(std::span<const std::string_view> lines) {
  return std::ranges::adjacent_find(lines, [](std::string_view line, std::string_view next) {
           const LogRow row = parse_log_row(line);
           return (is_heading(row, "Device") && next.starts_with("Driver version")) ||
                  (is_heading(row, "Platform") && is_heading(parse_log_row(next), "Device"));
         }) != lines.end();
}

}  // namespace

std::optional<Report> read_clpeak_text(const Text& text) {
  if (!is_clpeak(text.lines)) return {};
  ClpeakOutput output;
  ClpeakRun next;  // what the headings above a device have said
  std::string_view test;
  bool in_device = false;
  bool has_tests = true;
  for (const std::string_view line : text.lines) {
    const LogRow row = parse_log_row(line);
    if (row.label == "Backend") {
      next = {.backend = std::string(row.value)};
      in_device = false;
    } else if (is_heading(row, "Platform")) {
      next.platform = row.value;
      in_device = false;
    } else if (is_heading(row, "Device")) {
      next.device = row.value;
      output.add_run() = next;
      test = {};
      in_device = true;
      has_tests = false;
    } else if (!in_device) {
      continue;
    } else if (row.label == "Driver version") {
      const auto [driver, os] = without_remark(row.value);
      output.runs.back().driver = is_clpeak_os(os) ? driver : row.value;
      if (is_clpeak_os(os)) output.os = os;
    } else if (row.label == "Kernel launch latency" || (row.value.empty() && line.ends_with("S)")) ||
               line.ends_with("(US)")) {
      test = without_remark(row.label).label;
      has_tests = true;
      if (row.value.ends_with(" us"))
        output.runs.back().take_figure(test, {}, row.value.substr(0, row.value.find(' ')));
    } else if (test.empty()) {
      output.runs.back().facts.emplace(row.label, row.value);
      has_tests = has_tests || contains_ignoring_case(line, "skipped") || line.starts_with("Build Log");
    } else {
      output.runs.back().take_figure(test, row.label, row.value.substr(0, row.value.find(' ')));
    }
  }
  // A log has no closing line, and any test can be left out, so only these two cuts show.
  if (!has_tests) cut_off("clpeak", "the last device has no test");
  const LogRow last = parse_log_row(text.lines.back());
  const std::size_t point = last.value.find('.');
  const bool partial_figure =
      parse_decimal(last.value) && (point == last.value.npos || last.value.size() - point <= 2);
  if (!text.ends_with_line_break && partial_figure) cut_off("clpeak", "it stops in the middle of a figure");
  return output.finish();
}

}  // namespace gpucensus::importing
