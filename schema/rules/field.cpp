// Reads each field from the evidence.
#include "schema/rules/field.hpp"

namespace gpucensus {
namespace {

FieldValue known(std::string_view text) { return text.empty() ? FieldValue() : FieldValue(text); }

template <class Number>
FieldValue known(const std::optional<Number>& value) {
  return value ? FieldValue(static_cast<double>(*value)) : FieldValue();
}

}  // namespace

FieldValue value_of(Field field, const Evidence& evidence) {
  const Description& d = evidence.description;
  switch (field) {
    case Field::api:
      return name_of(d.api);
    case Field::name:
      return known(d.name);
    case Field::vendor:
      return known(d.reported_vendor.empty() ? d.vendor : d.reported_vendor);
    case Field::type:
      return d.runtime == RuntimeStatus::not_probed ? FieldValue() : name_of(d.type);
    case Field::driver:
      return known(d.driver.empty() ? d.release.text : d.driver);
    case Field::version:
      return known(d.version);
    case Field::compute_units:
      return known(d.compute_units);
    case Field::clock_mhz:
      return known(d.clock_mhz);
    case Field::memory_bytes:
      return known(d.memory_bytes);
    case Field::app_loadable:
      return evidence.app_loadable ? FieldValue(*evidence.app_loadable) : FieldValue();
    case Field::sustained_ratio:
      return evidence.sustained ? FieldValue(evidence.sustained->ratio) : FieldValue();
    case Field::submitters:
      return evidence.submitters > 0 ? FieldValue(static_cast<double>(evidence.submitters)) : FieldValue();
    case Field::host_kind:
      return d.host_kind == HostKind::unknown ? FieldValue() : name_of(d.host_kind);
    case Field::host_maker:
      return known(d.host_maker);
    case Field::host_model:
      return known(d.host_model);
    case Field::host_soc:
      return known(d.soc);
    case Field::host_os:
      return known(d.os);
    case Field::host_os_version:
      return known(d.os_version);
    case Field::host_arch:
      return known(d.arch);
  }
  return {};
}

std::string_view listed_spelling(Field field, const Evidence& evidence) {
  if (field == Field::vendor) return evidence.description.vendor;
  return field == Field::driver ? evidence.description.release.text : std::string_view();
}

}  // namespace gpucensus
