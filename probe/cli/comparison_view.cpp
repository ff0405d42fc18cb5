// Lays out a comparison of two reports as tables.
#include "probe/cli/comparison_view.hpp"

#include <fmt/core.h>

#include "probe/cli/report_view.hpp"
#include "schema/evidence/comparison.hpp"

namespace gpucensus {
namespace {

Cell result_cell(const Result* result) {
  if (!result) return {"not run", Style::dim, true};
  return result->value ? Cell{format_figure(*result->value), Style::plain, true}
                       : status_cell(result->status);
}

// Says why two figures that may look different were not compared. It is empty if they were.
std::string why_not_compared(const Result& a, const Result& b) {
  if (a.digest != b.digest) return "not comparable: the test was changed";
  if (!a.value || !b.value) return {};
  if (a.revision != b.revision || a.unit != b.unit)
    return fmt::format("not comparable: revisions {} and {}", a.revision, b.revision);
  if (a.disturbed || b.disturbed) return "not comparable: disturbed by other work";
  if (a.sizing == SizingKind::chosen || b.sizing == SizingKind::chosen)
    return "not comparable: timed with --size";
  return a.sizing == SizingKind::shortened || b.sizing == SizingKind::shortened ? "not comparable: shortened"
                                                                                : "";
}

Cell change_cell(const ResultPair& pair) {
  if (!pair.before || !pair.after) return {};
  const Result& a = *pair.before;
  const Result& b = *pair.after;
  if (!pair.change) return {why_not_compared(a, b), Style::dim};
  if (pair.change == ChangeKind::broke) return {"B fails", Style::bad};
  if (pair.change == ChangeKind::fixed) return {"B works", Style::good};
  const bool faster = pair.change == ChangeKind::faster;
  const auto [low, high] = std::minmax(*a.value, *b.value);
  const std::string sizes = a.size == b.size ? "" : fmt::format(" (timed at {} and {})", a.size, b.size);
  return {fmt::format("B is {:.2f}x {}{}", high / low, faster ? "faster" : "slower", sizes),
          faster ? Style::good : Style::bad};
}

std::string device_title(char side, const Device* device, const Palette& palette) {
  if (!device) return {};
  return palette(fmt::format("{}: {}", side, device->name), Style::bold) + "\n   " +
         palette(device_line(*device)) + '\n';
}

std::string format_results(std::span<const ResultPair> pairs, const Palette& palette) {
  if (pairs.empty()) return "  Neither has results.\n";
  std::vector<Row> rows{{{}, {"A", Style::bold, true}, {"B", Style::bold, true}}};
  for (const ResultPair& pair : pairs) {
    const Result& either = pair.before ? *pair.before : *pair.after;
    rows.push_back({{either.workload},
                    result_cell(pair.before),
                    result_cell(pair.after),
                    {either.unit},
                    change_cell(pair)});
  }
  const auto changes =
      std::ranges::count_if(pairs, [](const ResultPair& pair) { return pair.change.has_value(); });
  return format_table(rows, palette) +
         fmt::format("\n  {} of {} workloads differ beyond their noise.\n", changes, pairs.size());
}

}  // namespace

std::string format_comparison(const Report& a, const Report& b, const Palette& palette) {
  const std::vector<DevicePair> pairs = compare_reports(a, b);
  std::string text = palette("A: " + host_line(a.host)) + '\n' + palette("B: " + host_line(b.host)) + '\n';
  for (const DevicePair& pair : pairs) {
    text += '\n' + device_title('A', pair.before, palette) + device_title('B', pair.after, palette);
    text += pair.before && pair.after ? '\n' + format_results(pair.results, palette)
                                      : "   The other report has no device to set beside it.\n";
  }
  return pairs.empty() ? text + "\nNeither report has a device.\n" : text;
}

}  // namespace gpucensus
