// Pairs the devices of two reports, and marks the figures that differ by more than their noise.
#include "probe/cli/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "probe/cli/report_view.hpp"
#include "schema/display.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {
namespace {

// A run's samples follow each other closely, so two runs differ by more than their noise suggests.
constexpr double kLeastDifference = 0.03;

// Either may be null.
template <class T>
using Pair = std::pair<const T*, const T*>;

// Each test in turn pairs what it can of what is left. The first list keeps its order.
template <class T>
std::vector<Pair<T>> pair_up(const std::vector<T>& first, const std::vector<T>& second,
                             std::initializer_list<bool (*)(const T&, const T&)> tests) {
  std::vector<Pair<T>> pairs(first.size());
  std::ranges::transform(first, pairs.begin(), [](const T& a) { return Pair<T>(&a, nullptr); });
  std::vector<const T*> left(second.size());
  std::ranges::transform(second, left.begin(), [](const T& b) { return &b; });
  for (const auto alike : tests) {
    for (Pair<T>& pair : pairs) {
      const auto match = std::ranges::find_if(left, [&](const T* b) { return alike(*pair.first, *b); });
      if (pair.second != nullptr || match == left.end()) continue;
      pair.second = *match;
      left.erase(match);
    }
  }
  for (const T* b : left) pairs.emplace_back(nullptr, b);
  return pairs;
}

Cell outcome_cell(const Result* result) {
  if (result == nullptr) return {"not run", Style::dim, true};
  return result->value ? Cell{format_figure(*result->value), Style::plain, true}
                       : status_cell(result->status);
}

struct Contrast {
  Cell cell;
  bool differs = false;
};

Contrast contrast(const Result& a, const Result& b) {
  if (a.value && is_failure(b.status)) return {{"B fails", Style::bad}, true};
  if (b.value && is_failure(a.status)) return {{"B works", Style::good}, true};
  if (!a.value || !b.value) return {};
  if (a.revision != b.revision || a.unit != b.unit)
    return {{fmt::format("not comparable: revisions {} and {}", a.revision, b.revision), Style::dim}};
  const auto [low, high] = std::minmax(*a.value, *b.value);
  const double noise = 2 * std::hypot(a.noise.value_or(0), b.noise.value_or(0));
  if (high <= low * (1 + std::max(noise, kLeastDifference))) return {};
  const bool faster = (*b.value > *a.value) != (a.unit == name_of(Unit::microseconds));
  const std::string sizes = a.size == b.size ? "" : fmt::format(" (timed at {} and {})", a.size, b.size);
  return {{fmt::format("B is {:.2f}x {}{}", high / low, faster ? "faster" : "slower", sizes),
           faster ? Style::good : Style::bad},
          true};
}

std::string device_title(char side, const Device& device, const Palette& palette) {
  return palette(fmt::format("{}: {}", side, device.name), Style::bold) + "\n   " +
         palette(device_line(device)) + '\n';
}

std::string compare_results(const Device& first, const Device& second, const Palette& palette) {
  if (first.results.empty() && second.results.empty()) return "  Neither has results.\n";
  std::vector<Row> rows{{{}, {"A", Style::bold, true}, {"B", Style::bold, true}}};
  int differences = 0;
  const auto same_workload = [](const Result& a, const Result& b) { return a.workload == b.workload; };
  for (const auto& [a, b] : pair_up<Result>(first.results, second.results, {same_workload})) {
    const Result& either = a != nullptr ? *a : *b;
    const Contrast found = a != nullptr && b != nullptr ? contrast(*a, *b) : Contrast();
    differences += found.differs ? 1 : 0;
    rows.push_back({{either.workload}, outcome_cell(a), outcome_cell(b), {either.unit}, found.cell});
  }
  return format_table(rows, palette) +
         fmt::format("\n  {} of {} workloads differ beyond their noise.\n", differences, rows.size() - 1);
}

}  // namespace

std::string format_comparison(const Report& a, const Report& b, const Palette& palette) {
  using D = const Device&;
  const std::vector<Pair<Device>> pairs =
      pair_up<Device>(a.devices, b.devices,
                      {[](D x, D y) { return x.api == y.api && x.name == y.name; },
                       [](D x, D y) { return x.api == y.api && x.type == y.type; },
                       [](D x, D y) { return x.type == y.type; }, [](D, D) { return true; }});
  std::string text = palette("A: " + host_line(a.host)) + '\n' + palette("B: " + host_line(b.host)) + '\n';
  for (const auto& [first, second] : pairs) {
    text += '\n';
    if (first != nullptr) text += device_title('A', *first, palette);
    if (second != nullptr) text += device_title('B', *second, palette);
    text += first != nullptr && second != nullptr ? '\n' + compare_results(*first, *second, palette)
                                                  : "   The other report has no device to set beside it.\n";
  }
  return pairs.empty() ? text + "\nNeither report has a device.\n" : text;
}

}  // namespace gpucensus
