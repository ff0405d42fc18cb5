// Lays out the host, each device with its results or properties, and what is missing.
#include "probe/cli/report_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "schema/text.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {
namespace {

std::string joined(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string format_bytes(std::uint64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", mebibytes)
                          : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

std::string host_line(const Host& host) {
  const bool model_names_maker = contains_ignoring_case(host.model, host.maker);
  return joined({joined({model_names_maker ? "" : host.maker, host.model}, " "), host.module, host.soc,
                 joined({host.os, host.os_version}, " "), host.arch},
                ", ");
}

// What bears on the figures, or on which drivers could be loaded.
std::string conditions_line(const Host& host) {
  return joined(
      {host.power_mode.empty() ? "" : "power mode " + host.power_mode,
       host.temperature_c ? fmt::format("{:.0f} °C at the start", *host.temperature_c) : "",
       host.on_battery == true ? "on battery" : "",
       host.launched_by.empty() || host.launched_by == "shell" ? "" : "launched by " + host.launched_by},
      ", ");
}

// Whether other programs will find the driver as the probe did.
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

std::string device_line(const Device& device) {
  constexpr const char* kTypes[] = {"GPU", "CPU", "accelerator"};
  return joined(
      {joined({std::string(api_title(device.api)), device.version},
              device.api == Api::cuda ? " capability " : " "),
       kTypes[static_cast<int>(device.type)], device.driver.empty() ? "" : "driver " + device.driver,
       device.compute_units ? fmt::format("{} compute units", *device.compute_units) : "",
       device.clock_mhz ? fmt::format("{} MHz", *device.clock_mhz) : "",
       device.memory_bytes ? format_bytes(*device.memory_bytes) : ""},
      ", ");
}

// The side figures and the detail of a result that has a value.
std::string notes(const Result& result) {
  Metrics rest = result.metrics;
  const auto take = [&](const char* name) {
    const auto node = rest.extract(name);
    return node ? std::optional(node.mapped()) : std::nullopt;
  };
  std::vector<std::string> parts;
  if (const auto share = take("share_of_limit"))
    parts.push_back(fmt::format("{:.0f}% of the hardware's limit", 100 * *share));
  const auto alone = take("kernel_ms");
  const auto whole = take("frame_ms");
  const auto reference = take("reference_ms");
  const auto speedup = take("speedup");
  if (alone && whole && reference) {
    parts.push_back(fmt::format("1080p: {} ms, {} with transfers, {} in plain C++", format_figure(*alone),
                                format_figure(*whole), format_figure(*reference)));
  } else if (speedup) {
    parts.push_back(format_figure(*speedup) + "x plain C++, with transfers");
  }
  std::vector<std::string> others;
  for (const auto& [name, value] : rest) others.push_back(name + ' ' + format_figure(value));
  parts.push_back(joined(others, ", "));
  parts.push_back(result.detail);
  return joined(parts, "; ");
}

std::string format_results(const Device& device, const Palette& palette) {
  std::vector<Row> rows;
  std::string_view group;
  for (const Result& result : device.results) {
    if (const WorkloadInfo* workload = find_workload(result.workload);
        workload && name_of(workload->group) != group) {
      group = name_of(workload->group);
      rows.push_back({{std::string(group), Style::dim}});
    }
    Row& row = rows.emplace_back(Row{{"  " + result.workload}});
    if (result.value) {
      row.insert(row.end(),
                 {{format_figure(*result.value), Style::bold, true},
                  {result.unit},
                  {result.noise ? fmt::format("±{:.1f}%", 100 * *result.noise) : "", Style::dim, true},
                  {notes(result), Style::dim}});
    } else {
      row.insert(row.end(), {status_cell(result.status), {result.detail}});
    }
  }
  const auto passed = std::ranges::count(device.results, Status::ok, &Result::status);
  const auto failed = std::ranges::count_if(device.results, is_failure, &Result::status);
  const std::string verdict =
      fmt::format("{} of {} workloads gave checked results{}", passed, device.results.size(),
                  failed == 0 ? "" : fmt::format("; {} failed", failed));
  return format_table(rows, palette) + "\n  " +
         palette(verdict + '.', failed != 0   ? Style::bad
                                : passed != 0 ? Style::good
                                              : Style::caution) +
         '\n';
}

struct PropertyText {
  std::string operator()(std::monostate) const { return "(the query failed)"; }
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  template <class T>
  std::string operator()(const std::vector<T>& list) const {
    return list.empty() ? "(none)" : fmt::format("{}", fmt::join(list, ", "));
  }
  std::string operator()(const auto& value) const { return fmt::format("{}", value); }
};

std::string format_properties(const Device& device, const Palette& palette) {
  std::vector<Row> rows;
  for (const auto& [name, value] : device.properties) {
    std::string text = std::visit(PropertyText(), value);
    if (std::uint64_t number = std::strtoull(text.c_str(), nullptr, 10); text == std::to_string(number)) {
      if (name.ends_with("_SIZE") && number >= 1 << 20) text += " (" + format_bytes(number) + ")";
      if (name.ends_with("VENDOR_ID")) text = fmt::format("{:#x}", number);
      if (name.find("NUMERIC_VERSION") != std::string::npos) {
        text = fmt::format("{}.{}.{}", number >> 22, (number >> 12) & 0x3FF, number & 0xFFF);
      }
    }
    rows.push_back({{name, Style::dim}, {text}});
  }
  return format_table(rows, palette);
}

std::string format_runtimes(const Report& report, const Palette& palette) {
  constexpr const char* kWords[] = {"works", "not available", "installed but unusable", "its driver failed",
                                    "not probed"};
  std::string text;
  for (const Runtime& runtime : report.runtimes) {
    if (runtime.status == RuntimeStatus::not_probed ||
        (runtime.status == RuntimeStatus::ok && runtime.detail.empty()))
      continue;
    const std::string line =
        fmt::format("{}: {}", api_title(runtime.api), kWords[static_cast<int>(runtime.status)]);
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

std::string_view api_title(Api api) { return api == Api::opencl ? "OpenCL" : "CUDA"; }

Cell status_cell(Status status) {
  constexpr const char* kWords[] = {"ok",      "wrong output", "did not compile", "error",
                                    "crashed", "timed out",    "unsupported",     "skipped"};
  return {kWords[static_cast<int>(status)], is_failure(status) ? Style::bad : Style::caution, true};
}

std::string format_report(const Report& report, Listing listing, const Palette& palette,
                          std::size_t first_number) {
  std::string text = palette(host_line(report.host)) + '\n';
  if (const std::string conditions = conditions_line(report.host); !conditions.empty()) {
    text += palette(conditions, Style::dim) + '\n';
  }
  std::size_t number = first_number;
  for (const Device& device : report.devices) {
    text += fmt::format("\n{}\n{}\n{}\n",
                        palette(fmt::format("Device {}: {}", number++, device.name), Style::bold),
                        palette(device_line(device)), reach_line(device, palette));
    text += listing == Listing::properties || device.results.empty() ? format_properties(device, palette)
                                                                     : format_results(device, palette);
    if (device.sustained) text += format_sustained(*device.sustained, palette);
  }
  return text + format_runtimes(report, palette);
}

}  // namespace gpucensus
