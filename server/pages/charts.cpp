// Scales figures into the boxes of the charts.
#include "server/pages/charts.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gpucensus::pages {
namespace {

using catalog::Distribution;

constexpr int kBars = 32;
constexpr int kBarPitch = 5;
constexpr int kHeight = 24;
constexpr int kLeastHeight = 5;  // so that one device shows beside thousands

std::string bar(int place, int height) {
  return fmt::format("M{} {}v-{}h4v{}z", place * kBarPitch, kHeight, height, height);
}

// The next round figure whose half is round too, for the top of an axis.
double round_above(double value) {
  if (value <= 0) return 1;
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  for (const double step : {1.2, 1.6, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (step * decade > value) return step * decade;
  }
  return 10 * decade;
}

}  // namespace

Histogram histogram(const Distribution& all, double figure, Unit unit) {
  const int own = Distribution::bin_of(figure);
  int first = 0;
  int last = Distribution::kBins - 1;
  while (first < own && all.count(first) == 0) ++first;
  while (last > own && all.count(last) == 0) --last;
  // Figures that are close together are not spread out to look far apart.
  const int margin = std::max(0, kBars - (last - first + 1));
  const int low = first - margin / 2;
  const int bins = last - first + 1 + margin;
  const auto place_of = [&](int bin) {
    const int place = (bin - low) * kBars / bins;
    return higher_is_better(unit) ? place : kBars - 1 - place;
  };

  std::array<int, kBars> counts{};
  for (int bin = first; bin <= last; ++bin) counts[place_of(bin)] += all.count(bin);
  const int most = std::max(4, std::ranges::max(counts));
  Histogram chart{.own = bar(place_of(own), kHeight)};
  for (int place = 0; place < kBars; ++place) {
    if (counts[place] > 0)
      chart.others += bar(place, kLeastHeight + (kHeight - kLeastHeight) * counts[place] / most);
  }
  return chart;
}

Curve curve(std::span<const SustainedPoint> points) {
  Curve chart;
  for (const SustainedPoint& point : points) {
    chart.seconds = std::max(chart.seconds, point.seconds);
    chart.top_rate = std::max(chart.top_rate, point.value);
    chart.top_temperature = std::max(chart.top_temperature, point.temperature_c.value_or(0));
  }
  chart.top_rate = round_above(chart.top_rate);
  chart.top_temperature = round_above(chart.top_temperature);
  for (const SustainedPoint& point : points) {
    const auto plot = [&](double share) {
      return fmt::format("{:.1f},{:.1f} ", chart.seconds > 0 ? 100 * point.seconds / chart.seconds : 0,
                         100 - 100 * std::max(0.0, share));
    };
    chart.rate += plot(point.value / chart.top_rate);
    if (point.temperature_c) chart.temperature += plot(*point.temperature_c / chart.top_temperature);
  }
  return chart;
}

}  // namespace gpucensus::pages
