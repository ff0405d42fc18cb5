// Evidence from the structs of a report.
#include "schema/rules/evidence.hpp"

#include <algorithm>

namespace gpucensus {
namespace {

template <class Number>
Fact number(const std::optional<Number>& value) {
  return value ? Fact(static_cast<double>(*value)) : Fact();
}

}  // namespace

bool is_current(const Result& result, const WorkloadInfo& workload) {
  return result.revision == workload.revision &&
         (result.unit.empty() || result.unit == name_of(workload.unit));
}

Fact fact_of(const Device& device, Field field) {
  switch (field) {
    case Field::api:
      return name_of(device.api);
    case Field::name:
      return device.name;
    case Field::vendor:
      return device.vendor;
    case Field::type:
      return name_of(device.type);
    case Field::driver:
      return device.driver;
    case Field::version:
      return device.version;
    case Field::compute_units:
      return number(device.compute_units);
    case Field::clock_mhz:
      return number(device.clock_mhz);
    case Field::memory_bytes:
      return number(device.memory_bytes);
    case Field::app_loadable:
      return device.app_loadable ? Fact(*device.app_loadable) : Fact();
    case Field::sustained_ratio:
      return device.sustained ? Fact(device.sustained->ratio) : Fact();
    default:
      return {};
  }
}

Fact fact_of(const Host& host, Field field) {
  switch (field) {
    case Field::host_kind:
      return host.kind == HostKind::unknown ? Fact() : Fact(name_of(host.kind));
    case Field::host_maker:
      return host.maker;
    case Field::host_model:
      return host.model;
    case Field::host_soc:
      return host.soc;
    case Field::host_os:
      return host.os;
    case Field::host_os_version:
      return host.os_version;
    case Field::host_arch:
      return host.arch;
    default:
      return {};
  }
}

Fact DeviceEvidence::field(Field field) const {
  return field < Field::host_kind ? fact_of(device_, field) : fact_of(host_, field);
}

const Property* DeviceEvidence::property(std::string_view name) const {
  const auto found = device_.properties.find(name);
  return found == device_.properties.end() ? nullptr : &found->second;
}

std::optional<bool> DeviceEvidence::has_extension(std::string_view name) const {
  if (!device_.extensions) return {};
  return std::ranges::find(*device_.extensions, name) != device_.extensions->end();
}

std::optional<Status> DeviceEvidence::status(const WorkloadInfo& workload) const {
  const Result* result = result_of(workload);
  return result ? std::optional(result->status) : std::nullopt;
}

std::optional<double> DeviceEvidence::figure(const WorkloadInfo& workload, std::string_view metric) const {
  const Result* result = result_of(workload);
  if (!result || !is_current(*result, workload)) return {};
  if (metric.empty()) return result->value;
  const auto found = result->metrics.find(metric);
  return found == result->metrics.end() ? std::nullopt : std::optional(found->second);
}

// Where a workload is listed twice, a failure counts.
const Result* DeviceEvidence::result_of(const WorkloadInfo& workload) const {
  const Result* found = nullptr;
  for (const Result& result : device_.results) {
    if (result.workload != workload.name) continue;
    if (!found || found->status == Status::skipped || is_failure(result.status)) found = &result;
  }
  return found;
}

}  // namespace gpucensus
