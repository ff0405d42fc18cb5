// Scales figures into the boxes of the charts.
#include "server/pages/charts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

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
  if (!std::isnormal(value)) return 1;
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  for (const double step : {1.2, 1.6, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (step * decade > value) return step * decade;
  }
  return 10 * decade;
}

}  // namespace

nlohmann::json histogram(const Distribution& all, double figure, Unit unit) {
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
  std::string others;
  for (int place = 0; place < kBars; ++place) {
    if (counts[place] > 0)
      others += bar(place, kLeastHeight + (kHeight - kLeastHeight) * counts[place] / most);
  }
  return {{"others", others}, {"own", bar(place_of(own), kHeight)}};
}

nlohmann::json curve(const Sustained& run) {
  double seconds = 0;
  double top_rate = 0;
  double top_temperature = 0;
  for (const SustainedPoint& point : run.curve) {
    seconds = std::max(seconds, point.seconds);
    top_rate = std::max(top_rate, point.value);
    top_temperature = std::max(top_temperature, point.temperature_c.value_or(0));
  }
  top_rate = round_above(top_rate);
  top_temperature = round_above(top_temperature);
  std::string rate;
  std::string temperature;
  for (const SustainedPoint& point : run.curve) {
    const auto plot = [&](double share) {
      return fmt::format("{:.1f},{:.1f} ", seconds > 0 ? 100 * (point.seconds / seconds) : 0,
                         100 - 100 * std::max(0.0, share));
    };
    rate += plot(point.value / top_rate);
    if (point.temperature_c) temperature += plot(*point.temperature_c / top_temperature);
  }
  return {{"rate", rate},
          {"temperature", temperature},
          {"top_rate", top_rate},
          {"top_temperature", top_temperature},
          {"seconds", seconds}};
}

}  // namespace gpucensus::pages
