// What one report says that a device and its driver are, apart from how they performed.
#pragma once

#include "schema/evidence/traits.hpp"
#include "schema/identity/driver.hpp"
#include "schema/identity/identity.hpp"

namespace gpucensus {

struct Description {
  // The entry of the list. schema/identity/identity.hpp explains these.
  std::string entry, group, model, chip, vendor;
  HostKind kind = HostKind::unknown;
  bool unplaced = false;
  bool known_model = false;  // an app could tell that it runs on this very device

  // The driver. A runtime that is absent, or fails on start, is kept as a driver too.
  std::string driver_id, family;
  Release release;
  std::string os_build, os_build_date, power_mode;

  // In the report's own words.
  std::string tool, name, reported_vendor, driver, version, device_version;
  std::optional<std::uint32_t> compute_units, clock_mhz;
  std::optional<std::uint64_t> memory_bytes;
  HostKind host_kind = HostKind::unknown;
  std::string host_maker, host_model, module, soc, os, os_version, arch;

  // A store may leave `traits` null until they are wanted. It then gives equal traits an equal digest.
  std::string traits_digest;

  // A query reads these of every entry, so they stand together.
  UnitProperties unit_properties;
  std::shared_ptr<const Traits> traits;
  Api api = Api::opencl;
  DeviceType type = DeviceType::gpu;
  RuntimeStatus runtime = RuntimeStatus::ok;

  bool has_device() const { return runtime == RuntimeStatus::ok; }
  bool on_android() const;
  // As in "Rusticl 25.0.7" or "no OpenCL".
  std::string driver_label() const;

  // Null when the property is unknown.
  const Property* property(std::string_view property_name) const;
  Properties properties() const;
  // Empty when the list of extensions is unknown.
  std::optional<bool> has_extension(std::string_view extension) const;
};

Description describe_device(const Report& report, const Device& device);
Description describe_missing_runtime(const Report& report, const Runtime& runtime, const Identity& identity);

// The description that agrees most with the others. It is always one of them, never a blend.
// Where they are evenly split, the earlier one in the list wins.
const Description* typical_description(std::vector<const Description*> all);

}  // namespace gpucensus
