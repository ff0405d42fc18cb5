// Turns clpeak's runs into a report. Its figures are unchecked and come from other kernels, so they are kept
// as properties named `clpeak.*` and never as results.
#include "schema/import/clpeak.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "schema/import/clinfo.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

struct Test {
  std::string_view title;
  std::string_view key;
  std::string_view property;
};

// Transfers are left out: on shared memory clpeak's rates for them mean nothing.
constexpr Test kTests[]{
    {"Global memory bandwidth", "global_memory_bandwidth", "clpeak.memory_gbps"},
    {"Single-precision compute", "single_precision_compute", "clpeak.fp32_gflops"},
    {"Half-precision compute", "half_precision_compute", "clpeak.fp16_gflops"},
    {"Double-precision compute", "double_precision_compute", "clpeak.fp64_gflops"},
    {"Integer compute", "integer_compute", "clpeak.int32_gops"},
    {"Kernel launch latency", "kernel_launch_latency", "clpeak.dispatch_us"},
};

struct System {
  std::string_view name;
  std::string_view os;
  std::string_view arch;
};

constexpr System kSystems[]{
    {"Android", "Android", ""},
    {"Linux x64", "Linux", "x86_64"},
    {"Linux x86", "Linux", ""},
    {"Linux ARM", "Linux", ""},
    {"Linux ARM64", "Linux", "aarch64"},
    {"Linux unknown", "Linux", ""},
    {"Macintosh", "macOS", ""},
    {"Win32", "Windows", ""},
    {"Win64", "Windows", ""},
    {"FreeBSD", "FreeBSD", ""},
    {"iOS", "iOS", ""},
    {"Unknown", "", ""},
};

// clpeak does not print a device's type, so it is told from the name.
DeviceType type_of(std::string_view name) {
  const auto has_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return contains_ignoring_case(name, word); });
  };
  if (has_any({"radeonsi", "RADV"})) return DeviceType::gpu;  // Mesa names an integrated GPU after its CPU
  if (has_any({"FPGA", "Many Integrated Core"})) return DeviceType::accelerator;
  return has_any({"cpu",     "pthread",  "basic-", "processor", "Ryzen",       "EPYC",     "Athlon",
                  "Opteron", "AMD FX",   " APU ",  "Xeon",      "Celeron",     "Pentium",  "Atom(TM)",
                  "GHz",     "Core(TM)", "Cortex", "llvmpipe",  "SwiftShader", "Oclgrind", "Basic Render"})
             ? DeviceType::cpu
             : DeviceType::gpu;
}

std::optional<std::uint64_t> number_in(const ClpeakRun& run, std::string_view label) {
  const auto found = run.facts.find(label);
  if (found == run.facts.end()) return {};
  const std::vector<std::uint64_t> numbers = integers_in(found->second);
  return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

Device device_of(const ClpeakRun& run) {
  Device device{.name = std::string(trim(run.device)), .driver = std::string(trim(run.driver))};
  const auto keep = [&](const char* name, std::optional<std::uint64_t> value) {
    if (value) device.properties.emplace(name, *value);
  };
  if (run.backend == "CUDA") {
    device.api = Api::cuda;
    keep("CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT", number_in(run, "SMs"));
    if (const auto arch = number_in(run, "Arch")) {  // sm_120 is 12.0
      keep("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR", *arch / 10);
      keep("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR", *arch % 10);
    }
  } else {
    device.type = type_of(run.device);
    if (!run.platform.empty()) take_raw(device.properties, "CL_PLATFORM_NAME", run.platform);
    take_raw(device.properties, "CL_DEVICE_NAME", run.device);
    take_raw(device.properties, "CL_DRIVER_VERSION", run.driver);
    keep("CL_DEVICE_MAX_COMPUTE_UNITS", number_in(run, "Compute units"));
    keep("CL_DEVICE_MAX_CLOCK_FREQUENCY", number_in(run, "Clock frequency"));
  }
  device.properties.insert(run.figures.begin(), run.figures.end());
  summarise(device);
  return device;
}

}  // namespace

bool is_clpeak_os(std::string_view name) { return std::ranges::count(kSystems, name, &System::name) > 0; }

void ClpeakRun::take_figure(std::string_view test, std::string_view metric, std::string_view value) {
  const auto* known = std::ranges::find_if(
      kTests, [&](const Test& one) { return test == one.key || equal_ignoring_case(test, one.title); });
  if (known == std::end(kTests) || metric == "roundtrip") return;
  if (const auto figure = parse_decimal(trim(value)); figure > 0) {
    double& best = figures[std::string(known->property)];
    best = std::max(best, *figure);
  }
}

ClpeakRun& ClpeakOutput::add_run() {
  check_device_count(runs.size() + 1);
  return runs.emplace_back();
}

Report ClpeakOutput::finish() const {
  Report report{.source = {"clpeak", version}};
  if (const auto* system = std::ranges::find(kSystems, os, &System::name); system != std::end(kSystems)) {
    report.host.os = system->os;
    report.host.arch = system->arch;
    if (system->os == "Android") report.host.kind = HostKind::phone;
  }
  for (const ClpeakRun& run : runs) {
    if (run.backend != "OpenCL" && run.backend != "CUDA") continue;
    if (trim(run.device).empty()) throw InvalidImport("a device in clpeak's output has no name");
    report.devices.push_back(device_of(run));
  }
  // clpeak can be told to leave back ends out, so this is no evidence that the machine lacks them.
  if (report.devices.empty()) throw InvalidImport("clpeak's output describes no OpenCL or CUDA device");
  return report;
}

}  // namespace gpucensus::importing
