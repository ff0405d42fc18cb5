// A report: what one run of the probe, or one import, found on one host. docs/report.md explains each field.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "schema/apis.hpp"
#include "schema/enum_names.hpp"

namespace gpucensus {

inline constexpr std::uint32_t kReportFormat = 2;

enum class HostKind : std::uint8_t { unknown, phone, board, computer };
constexpr auto names_of(HostKind) { return std::array{"unknown", "phone", "board", "computer"}; }

enum class RuntimeStatus { ok, absent, unusable, failed, not_probed };
constexpr auto names_of(RuntimeStatus) {
  return std::array{"ok", "absent", "unusable", "failed", "not_probed"};
}

enum class DeviceType : std::uint8_t { gpu, cpu, accelerator };
constexpr auto names_of(DeviceType) { return std::array{"gpu", "cpu", "accelerator"}; }

enum class Status : std::uint8_t { ok, wrong, compile_error, error, crashed, timeout, unsupported, skipped };
constexpr auto names_of(Status) {
  return std::array{"ok", "wrong", "compile_error", "error", "crashed", "timeout", "unsupported", "skipped"};
}

// Whether the status is evidence against the device. `unsupported` and `skipped` are not.
constexpr bool is_failure(Status status) {
  return status != Status::ok && status != Status::unsupported && status != Status::skipped;
}

enum class Timer { device, host };
constexpr auto names_of(Timer) { return std::array{"device", "host"}; }

// A value as the driver gave it. Bit fields are lists of the API's names; monostate is a failed query.
using Property = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string,
                              std::vector<std::uint64_t>, std::vector<std::string>>;
using Properties = std::map<std::string, Property, std::less<>>;

// Figures beside a result's main value. The name carries the unit (`frame_ms`), else it is the result's.
using Metrics = std::map<std::string, double, std::less<>>;

// How the timed size came about: the probe fitted it, the user chose it, or the probe had to cut work short.
enum class SizingKind { fitted, chosen, shortened };
constexpr auto names_of(SizingKind) { return std::array{"fitted", "chosen", "shortened"}; }

inline constexpr double kDefaultTimeoutSeconds = 60;

struct Result {
  std::string workload;
  std::uint32_t revision = 1;
  Status status = Status::skipped;
  std::optional<double> value;  // only when the status is ok; a check that measures nothing has none
  std::string unit;
  std::optional<double> noise;  // relative spread of the samples
  std::optional<std::uint32_t> samples;
  std::string detail;
  std::optional<Timer> timer;
  std::string variant;  // the shape and group size that the search chose
  std::string size;     // the problem size that was timed
  Metrics metrics;
  SizingKind sizing = SizingKind::fitted;
  bool disturbed = false;           // other work competed for the device, so the figure does not count
  std::optional<double> timeout_s;  // the limit that a `timeout` passed
  std::string digest;               // the version of a user's test, whose `workload` is SUITE/TEST
  bool operator==(const Result&) const = default;
};

struct SustainedPoint {
  double seconds = 0;
  double value = 0;
  std::optional<double> temperature_c;
  bool operator==(const SustainedPoint&) const = default;
};

struct Sustained {
  std::string workload;
  std::string unit;
  double ratio = 0;  // the rate at the end of the run over its peak
  std::vector<SustainedPoint> curve;
  bool operator==(const Sustained&) const = default;
};

// In all of these, an empty string or optional means unknown.
struct Device {
  Api api = Api::opencl;
  std::string name;
  std::string vendor;
  DeviceType type = DeviceType::gpu;
  std::string driver;
  std::string version;  // the OpenCL version or the compute capability
  std::optional<std::uint32_t> compute_units;
  std::optional<std::uint32_t> clock_mhz;
  std::optional<std::uint64_t> memory_bytes;
  std::string library;               // the driver's file name, without its folder
  std::optional<bool> registered;    // whether the ICD loader lists the driver
  std::optional<bool> app_loadable;  // whether an ordinary Android app could load it
  std::optional<std::vector<std::string>> extensions;
  Properties properties;
  std::vector<Result> results;
  std::optional<Sustained> sustained;
  bool operator==(const Device&) const = default;
};

struct Runtime {
  Api api = Api::opencl;
  RuntimeStatus status = RuntimeStatus::not_probed;
  std::string detail;
  bool operator==(const Runtime&) const = default;
};

struct Host {
  HostKind kind = HostKind::unknown;
  std::string maker;
  std::string model;
  std::string soc;
  std::string os;
  std::string os_version;
  std::string arch;
  std::string os_build;     // on Android, the vendor build
  std::string module;       // a Jetson's module
  std::string power_mode;   // a Jetson's power mode
  std::string launched_by;  // shell, ssh, adb, termux or app
  std::optional<double> temperature_c;
  std::optional<bool> on_battery;
  std::string os_build_date;   // of the vendor build, as in 2026-01-31
  std::string l4t;             // a Jetson's release of Linux for Tegra
  std::string marketing_name;  // the maker's name for the model
  bool operator==(const Host&) const = default;
};

struct Source {
  std::string tool;
  std::string version;
  bool operator==(const Source&) const = default;
};

struct Report {
  std::uint32_t format = kReportFormat;
  std::string id;       // a UUID, in lower case
  std::string created;  // RFC 3339
  Source source;
  Host host;
  std::vector<Runtime> runtimes;
  std::vector<Device> devices;
  std::string label;  // the name that its owner gave this physical unit
  bool operator==(const Report&) const = default;
};

}  // namespace gpucensus
