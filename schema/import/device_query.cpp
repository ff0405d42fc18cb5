// Reads the output of CUDA's deviceQuery sample, whose labels and units vary from release to release.
#include <fmt/core.h>

#include <cmath>

#include "schema/import/readers.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

enum class Form { numbers, yes_no, kilohertz };

// A line gives these attributes in order. `label` is a part of the line that the releases share.
struct QueryLabel {
  std::string_view label;
  std::string_view attributes;
  Form form = Form::numbers;
};

constexpr QueryLabel kQueryLabels[]{
    {"Major/Minor version number", "COMPUTE_CAPABILITY_MAJOR COMPUTE_CAPABILITY_MINOR"},
    {"Major revision number", "COMPUTE_CAPABILITY_MAJOR"},
    {"Minor revision number", "COMPUTE_CAPABILITY_MINOR"},
    {"Number of multiprocessors", "MULTIPROCESSOR_COUNT"},
    {"Multiprocessors x Cores/MP = Cores", "MULTIPROCESSOR_COUNT"},
    {"Memory Clock rate", "MEMORY_CLOCK_RATE", Form::kilohertz},
    {"Clock rate", "CLOCK_RATE", Form::kilohertz},
    {"Clock speed", "CLOCK_RATE", Form::kilohertz},
    {"Memory Bus Width", "GLOBAL_MEMORY_BUS_WIDTH"},
    {"L2 Cache Size", "L2_CACHE_SIZE"},
    {"Texture Dimension Size",
     "MAXIMUM_TEXTURE1D_WIDTH MAXIMUM_TEXTURE2D_WIDTH MAXIMUM_TEXTURE2D_HEIGHT "
     "MAXIMUM_TEXTURE3D_WIDTH MAXIMUM_TEXTURE3D_HEIGHT MAXIMUM_TEXTURE3D_DEPTH"},
    {"Layered 1D Texture Size", "MAXIMUM_TEXTURE1D_LAYERED_WIDTH MAXIMUM_TEXTURE1D_LAYERED_LAYERS"},
    {"Layered 2D Texture Size",
     "MAXIMUM_TEXTURE2D_LAYERED_WIDTH MAXIMUM_TEXTURE2D_LAYERED_HEIGHT MAXIMUM_TEXTURE2D_LAYERED_LAYERS"},
    {"constant memory", "TOTAL_CONSTANT_MEMORY"},
    {"shared memory per block", "MAX_SHARED_MEMORY_PER_BLOCK"},
    {"shared memory per multiprocessor", "MAX_SHARED_MEMORY_PER_MULTIPROCESSOR"},
    {"registers available per block", "MAX_REGISTERS_PER_BLOCK"},
    {"Warp size", "WARP_SIZE"},
    {"threads per multiprocessor", "MAX_THREADS_PER_MULTIPROCESSOR"},
    {"threads per block", "MAX_THREADS_PER_BLOCK"},
    {"of a thread block", "MAX_BLOCK_DIM_X MAX_BLOCK_DIM_Y MAX_BLOCK_DIM_Z"},
    {"of a block", "MAX_BLOCK_DIM_X MAX_BLOCK_DIM_Y MAX_BLOCK_DIM_Z"},
    {"of a grid", "MAX_GRID_DIM_X MAX_GRID_DIM_Y MAX_GRID_DIM_Z"},
    {"memory pitch", "MAX_PITCH"},
    {"Texture alignment", "TEXTURE_ALIGNMENT"},
    {"Concurrent copy and", "GPU_OVERLAP ASYNC_ENGINE_COUNT", Form::yes_no},
    {"Concurrent kernel execution", "CONCURRENT_KERNELS", Form::yes_no},
    {"Run time limit on kernels", "KERNEL_EXEC_TIMEOUT", Form::yes_no},
    {"Integrated", "INTEGRATED", Form::yes_no},
    {"page-locked memory mapping", "CAN_MAP_HOST_MEMORY", Form::yes_no},
    {"ECC support", "ECC_ENABLED", Form::yes_no},
    {"using TCC driver", "TCC_DRIVER", Form::yes_no},
    {"Unified Addressing", "UNIFIED_ADDRESSING", Form::yes_no},
    {"Managed Memory", "MANAGED_MEMORY", Form::yes_no},
    {"Compute Preemption", "COMPUTE_PREEMPTION_SUPPORTED", Form::yes_no},
    {"Cooperative Kernel Launch", "COOPERATIVE_LAUNCH", Form::yes_no},
    {"MultiDevice Co-op Kernel Launch", "COOPERATIVE_MULTI_DEVICE_LAUNCH", Form::yes_no},
};

std::vector<std::uint64_t> values_of(std::string_view text, Form form) {
  const std::vector<std::string_view> words = split(text, " =");
  if (words.empty()) return {};
  if (form == Form::kilohertz) {
    const auto rate = parse_decimal(words[0]);
    const double scale = words.size() > 1 && equal_ignoring_case(words[1], "GHz") ? 1e6 : 1e3;
    if (!rate || *rate < 0 || *rate > 1e6) return {};
    return {static_cast<std::uint64_t>(std::llround(*rate * scale))};
  }
  std::vector<std::uint64_t> values;
  if (form == Form::yes_no) {
    const bool yes = words[0] == "Yes" || words[0] == "Enabled";
    if (!yes && words[0] != "No" && words[0] != "Disabled") return {};
    values.push_back(yes ? 1 : 0);
  }
  for (const std::string_view word : words) {
    if (word.ends_with('D')) continue;  // "2D=(65536, 65535)"
    for (const std::uint64_t number : integers_in(word)) values.push_back(number);
  }
  return values;
}

void set_attributes(Device& device, std::string_view attributes, const std::vector<std::uint64_t>& values) {
  const std::vector<std::string_view> names = split(attributes, " ");
  for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
    device.properties.try_emplace(fmt::format("CU_DEVICE_ATTRIBUTE_{}", names[i]), values[i]);
  }
}

void take_line(Device& device, std::string_view line) {
  const std::size_t gap =
      std::min({line.find(':'), line.find("(x,y,z)"), line.find(" layers "), line.size()});
  const std::string_view label = line.substr(0, gap);
  const std::string_view value = trim(line.substr(std::min(line.find(' ', gap + 1), line.size())));
  const std::vector<std::uint64_t> numbers = integers_in(line);

  if (line.starts_with("CUDA Driver Version") && numbers.size() >= 2) {
    // The oldest releases print 3.2 as "3.20".
    device.driver = fmt::format("{}.{}", numbers[0], numbers[1] % 10 == 0 ? numbers[1] / 10 : numbers[1]);
  } else if (contains(label, "global memory") && (value.ends_with(" bytes") || value.ends_with(" bytes)")) &&
             !numbers.empty()) {
    device.memory_bytes = numbers.back();
  } else if (label.starts_with('(') && contains(label, "Multiprocessors")) {
    set_attributes(device, "MULTIPROCESSOR_COUNT", numbers);
  } else {
    const auto* known = std::ranges::find_if(
        kQueryLabels, [&](const QueryLabel& one) { return contains_ignoring_case(label, one.label); });
    if (known != std::end(kQueryLabels))
      set_attributes(device, known->attributes, values_of(value, known->form));
  }
}

// As in: Device 0: "Orin"
std::optional<std::string_view> device_name(std::string_view line) {
  const std::size_t quote = line.find(": \"");
  if (!line.starts_with("Device ") || quote == line.npos || !parse_integer(line.substr(7, quote - 7)))
    return {};
  return trim(line.substr(quote + 2), "\" ");
}

// The file's own words for a failure are not kept, since anything may have been pasted there.
std::optional<std::string> failure_in(std::string_view line) {
  if (contains(line, "no available device") || contains(line, "no device supporting CUDA") ||
      line.starts_with("Detected 0 ")) {
    return "deviceQuery found no device";
  }
  const std::vector<std::uint64_t> numbers = integers_in(line);
  if (line.starts_with("cudaGetDeviceCount returned") && !numbers.empty()) {
    return fmt::format("deviceQuery failed with CUDA error {}", numbers.front());
  }
  if (line.starts_with("cudaGetDeviceCount FAILED") || line == "Result = FAIL") return "deviceQuery failed";
  return {};
}

}  // namespace

std::optional<Report> read_device_query(const Text& text) {
  const auto first = std::ranges::find_if(text.lines, [](std::string_view line) {
    return line.starts_with("CUDA Device Query") || contains(line, "CUDA Capable device") ||
           device_name(line);
  });
  if (first == text.lines.end()) return {};

  Report report{.source = {"deviceQuery", {}}};
  std::optional<std::uint64_t> stated_devices;
  bool last_is_whole = false;
  for (const std::string_view line : std::span(first, text.lines.end())) {
    if (const auto name = device_name(line)) {
      check_device_count(report.devices.size() + 1);
      report.devices.push_back({.api = Api::cuda, .name = std::string(*name)});
      last_is_whole = false;
    } else if (line.starts_with("deviceQuery, ") || line.starts_with("Result = PASS") ||
               contains(line, "PASSED") || contains_ignoring_case(line, "Compute Mode")) {
      last_is_whole = true;
    } else if (!report.devices.empty()) {
      if (!last_is_whole) take_line(report.devices.back(), line);
    } else if (const auto failure = failure_in(line)) {
      report.runtimes = {{Api::cuda, RuntimeStatus::absent, *failure}};
      return report;
    } else if ((contains(line, "CUDA Capable device") || contains(line, " supporting CUDA")) &&
               !integers_in(line).empty()) {
      stated_devices = integers_in(line).front();
    }
  }

  if (report.devices.empty()) cut_off("deviceQuery", "it describes no device");
  if (stated_devices > report.devices.size()) {
    cut_off("deviceQuery",
            fmt::format("it announces {} devices and describes {}", *stated_devices, report.devices.size()));
  }
  if (stated_devices && stated_devices < report.devices.size()) {
    throw InvalidImport("the file holds more than one run of deviceQuery: import each on its own");
  }
  if (!last_is_whole) cut_off("deviceQuery", "the last device stops before its compute mode");
  for (Device& device : report.devices) summarise(device);
  return report;
}

}  // namespace gpucensus::importing
