// What rules ask about one device. A report's device and a catalog entry both answer through this.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <variant>

#include "schema/report.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

// clang-format off
enum class Field {
  api, name, vendor, type, driver, version, compute_units, clock_mhz, memory_bytes, app_loadable,
  sustained_ratio, submitters,
  host_kind, host_maker, host_model, host_soc, host_os, host_os_version, host_arch,
};
constexpr auto names_of(Field) {
  return std::array{
      "api", "name", "vendor", "type", "driver", "version", "compute_units", "clock_mhz", "memory_bytes",
      "app_loadable", "sustained_ratio", "submitters",
      "host.kind", "host.maker", "host.model", "host.soc", "host.os", "host.os_version", "host.arch"};
}
// clang-format on

// Enumerators go by their names. Monostate and the empty string both mean unknown.
using Fact = std::variant<std::monostate, bool, double, std::string_view>;

constexpr bool is_known(const Fact& fact) { return fact != Fact() && fact != Fact(std::string_view()); }

// Views and pointers that these return must last as long as the Evidence does. Evaluating allocates nothing.
class Evidence {
 public:
  virtual ~Evidence() = default;

  virtual Fact field(Field field) const = 0;
  // Null when the property is unknown. Unlike the others, this may last only until the thread asks again.
  virtual const Property* property(std::string_view name) const = 0;
  // Empty when the list of extensions is unknown.
  virtual std::optional<bool> has_extension(std::string_view name) const = 0;
  // `workload` is an element of kWorkloads, so `&workload - kWorkloads.data()` is its index.
  virtual std::optional<Status> status(const WorkloadInfo& workload) const = 0;
  // A figure of the workload's present revision: its main one when `metric` is empty.
  virtual std::optional<double> figure(const WorkloadInfo& workload, std::string_view metric) const = 0;
};

// Whether the result's figures are of the workload's present revision, and in its unit.
bool is_current(const Result& result, const WorkloadInfo& workload);

// The fields that these structs hold; any other is unknown.
Fact fact_of(const Device& device, Field field);
Fact fact_of(const Host& host, Field field);

// One device of a report. `submitters` is unknown here: only a registry can count them.
class DeviceEvidence : public Evidence {
 public:
  DeviceEvidence(const Device& device, const Host& host) : device_(device), host_(host) {}

  Fact field(Field field) const override;
  const Property* property(std::string_view name) const override;
  std::optional<bool> has_extension(std::string_view name) const override;
  std::optional<Status> status(const WorkloadInfo& workload) const override;
  std::optional<double> figure(const WorkloadInfo& workload, std::string_view metric) const override;

 private:
  const Result* result_of(const WorkloadInfo& workload) const;

  const Device& device_;
  const Host& host_;
};

}  // namespace gpucensus
