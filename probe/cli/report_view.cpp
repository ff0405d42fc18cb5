// Lays out the host, each device with its results or properties, and what is missing.
#include "probe/cli/report_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "schema/evidence/outcome.hpp"
#include "schema/suite.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {
namespace {

// Says whether other programs will find the driver as the probe did.
std::string reach_line(const Device& device, const Palette& palette) {
  if (device.app_loadable == true) return palette("An ordinary app can load " + device.library + '.') + '\n';
  if (device.app_loadable == false) {
    return palette("An ordinary app cannot load " + device.library + '.', Style::caution) + '\n';
  }
  if (device.registered != false) return {};
  return palette("Unregistered: the ICD loader does not list " + device.library + "; see `gpucensus doctor`.",
                 Style::caution) +
         '\n';
}

std::string format_sustained(const Sustained& sustained, const Palette& palette) {
  constexpr std::size_t kMostBars = 40;
  constexpr const char* kBars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (sustained.curve.empty()) return {};
  const double peak = std::ranges::max(sustained.curve, {}, &SustainedPoint::value).value;
  const std::size_t count = std::min(kMostBars, sustained.curve.size());
  std::string bars;
  for (std::size_t i = 0; i < count && peak > 0; ++i) {
    bars +=
        kBars[static_cast<int>(7.99 * (sustained.curve[i * sustained.curve.size() / count].value / peak))];
  }
  const SustainedPoint& first = sustained.curve.front();
  const SustainedPoint& last = sustained.curve.back();
  const std::string heat =
      first.temperature_c && last.temperature_c
          ? fmt::format(", {:.0f} to {:.0f} °C", *first.temperature_c, *last.temperature_c)
          : "";
  return "\n  " +
         palette(fmt::format("Sustained {}: {:.0f}% of its peak after {:.0f} s", sustained.workload,
                             100 * sustained.ratio, last.seconds),
                 Style::bold) +
         "\n  " +
         palette(fmt::format("{}  {} to {} {}{}", bars, format_figure(first.value), format_figure(last.value),
                             sustained.unit, heat)) +
         '\n';
}

// Whether the result is a failure that is no evidence because of --timeout or --size.
bool is_excused_by_option(const Result& result) {
  return is_failure(result.status) && !result.disturbed && find_workload(result.workload) &&
         !outcome_of(result);
}

bool counts_as_failed(const Result& result) {
  const auto outcome = outcome_of(result);
  return outcome && outcome->fails();
}

// Says which results are no evidence, and how to get some that are.
std::string format_remarks(const Device& device, const Palette& palette) {
  std::string text;
  const auto add_remark = [&](const auto& applies, std::string_view problem, std::string_view remedy) {
    std::vector<std::string_view> names;
    for (const Result& result : device.results) {
      if (std::invoke(applies, result)) names.push_back(result.workload);
    }
    if (names.empty()) return;
    text += fmt::format("  {}\n  {}\n", palette(problem, Style::caution),
                        palette(fmt::format("{} with --only {}", remedy, fmt::join(names, ","))));
  };
  add_remark(&Result::disturbed,
             "Other work on this machine disturbed some results, so their timings do not count.",
             "Close other programs, and run again");
  add_remark(is_excused_by_option,
             "What a short --timeout or a chosen --size may have caused does not count as a failure.",
             "Leave that option out, and run again");
  return text;
}

std::string format_results(const Device& device, const Palette& palette) {
  std::vector<Row> rows;
  std::string_view group;
  for (const Result& result : device.results) {
    const WorkloadInfo* workload = find_workload(result.workload);
    const std::string_view its_group =
        workload != nullptr ? name_of(workload->group) : suite_of(result.workload);
    if (!its_group.empty() && its_group != group) {
      group = its_group;
      rows.push_back({{std::string(group), Style::dim}});
    }
    Row& row = rows.emplace_back(Row{{"  " + result.workload}});
    if (result.value) {
      row.insert(row.end(),
                 {{format_figure(*result.value), Style::bold, true},
                  {result.unit},
                  {result.noise ? fmt::format("±{:.1f}%", 100 * *result.noise) : "", Style::dim, true},
                  {result_notes(result), Style::dim}});
    } else {
      row.insert(row.end(),
                 {status_cell(result.status),
                  {result_notes(result), result.status == Status::ok ? Style::dim : Style::plain}});
    }
  }
  const auto passed = std::ranges::count(device.results, Status::ok, &Result::status);
  const auto failed = std::ranges::count_if(device.results, counts_as_failed);
  const std::string verdict =
      fmt::format("{} of {} workloads gave checked results{}", passed, device.results.size(),
                  failed == 0 ? "" : fmt::format("; {} failed", failed));
  return format_table(rows, palette) + "\n  " +
         palette(verdict + '.', failed != 0   ? Style::bad
                                : passed != 0 ? Style::good
                                              : Style::caution) +
         '\n' + format_remarks(device, palette);
}

std::string format_properties(const Device& device, const Palette& palette) {
  std::vector<Row> rows;
  for (const auto& [name, value] : device.properties) {
    rows.push_back({{name, Style::dim}, {format_property(name, value)}});
  }
  return format_table(rows, palette);
}

std::string format_runtimes(const Report& report, const Palette& palette) {
  std::string text;
  for (const Runtime& runtime : report.runtimes) {
    if (runtime.status == RuntimeStatus::not_probed ||
        (runtime.status == RuntimeStatus::ok && runtime.detail.empty()))
      continue;
    const std::string line = fmt::format("{}: {}", api_title(runtime.api), runtime_words(runtime.status));
    text += palette(runtime.detail.empty() ? line + '.' : fmt::format("{} ({}).", line, runtime.detail),
                    runtime.status == RuntimeStatus::failed ? Style::bad : Style::plain) +
            '\n';
  }
  if (report.devices.empty()) {
    text += palette("No device was found, so nothing was run.", Style::caution) + '\n';
  } else if (std::ranges::count(report.devices, DeviceType::cpu, &Device::type) ==
             std::ssize(report.devices)) {
    text +=
        palette("Only a CPU device is in this report: it says nothing about a GPU.", Style::caution) + '\n';
  }
  return text.empty() ? text : '\n' + text;
}

}  // namespace

Cell status_cell(Status status) {
  const Style style = status == Status::ok ? Style::good : is_failure(status) ? Style::bad : Style::caution;
  return {std::string(status_words(status)), style, true};
}

std::string format_report(const Report& report, Listing listing, const Palette& palette,
                          std::size_t first_number) {
  std::string text = report.label.empty() ? "" : palette(report.label + ": ", Style::bold);
  text += palette(host_line(report.host)) + '\n';
  if (const std::string conditions = conditions_line(report.host); !conditions.empty()) {
    text += palette(conditions, Style::dim) + '\n';
  }
  const bool has_results =
      std::ranges::any_of(report.devices, [](const Device& one) { return !one.results.empty(); });
  std::size_t number = first_number;
  for (const Device& device : report.devices) {
    text += fmt::format("\n{}\n{}\n{}\n",
                        palette(fmt::format("Device {}: {}", number++, device.name), Style::bold),
                        palette(device_line(device)), reach_line(device, palette));
    text += listing == Listing::properties || !has_results ? format_properties(device, palette)
            : device.results.empty()                       ? "  Nothing was run on this device.\n"
                                                           : format_results(device, palette);
    if (device.sustained) text += format_sustained(*device.sustained, palette);
  }
  return text + format_runtimes(report, palette);
}

}  // namespace gpucensus
