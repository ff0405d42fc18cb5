// A record's answers to rules.
#include "server/catalog/record.hpp"

#include <fmt/core.h>

#include "schema/display.hpp"

namespace gpucensus::catalog {
namespace {

template <class Number>
Fact number(const std::optional<Number>& value) {
  return value ? Fact(static_cast<double>(*value)) : Fact();
}

}  // namespace

Record::Record(std::int64_t row, const Counts& all_counts, std::int32_t submitter_count, Tally result,
               std::shared_ptr<const Traits> shared_traits)
    : id(row),
      counts(all_counts),
      submitters(submitter_count),
      traits(std::move(shared_traits)),
      tally(std::move(result)) {}

Fact Record::field(Field field) const {
  const Description& d = description();
  switch (field) {
    case Field::api:
      return name_of(d.api);
    case Field::name:
      return d.name.str();
    case Field::vendor:
      return d.reported_vendor.str();
    case Field::type:
      return name_of(d.type);
    case Field::driver:
      return d.driver.str();
    case Field::version:
      return d.version.str();
    case Field::compute_units:
      return number(d.compute_units);
    case Field::clock_mhz:
      return number(d.clock_mhz);
    case Field::memory_bytes:
      return number(d.memory_bytes);
    case Field::app_loadable:
      return tally.app_loadable ? Fact(*tally.app_loadable) : Fact();
    case Field::sustained_ratio:
      return tally.sustained ? Fact(tally.sustained->ratio.value()) : Fact();
    case Field::submitters:
      return static_cast<double>(submitters);
    case Field::host_kind:
      return d.host_kind == HostKind::unknown ? Fact() : Fact(name_of(d.host_kind));
    case Field::host_maker:
      return d.host_maker.str();
    case Field::host_model:
      return d.host_model.str();
    case Field::host_soc:
      return d.soc.str();
    case Field::host_os:
      return d.os.str();
    case Field::host_os_version:
      return d.os_version.str();
    case Field::host_arch:
      return d.arch.str();
  }
  return {};
}

const Property* Record::property(std::string_view name) const {
  if (const Property* trait = traits->property(name)) return trait;
  thread_local Property held;  // a Property is five times the size of the number that each record keeps
  for (const Variable& variable : description().variables) {
    if (variable.name.str() == name) return &(held = variable.value);
  }
  return nullptr;
}

std::optional<bool> Record::has_extension(std::string_view name) const { return traits->has_extension(name); }

std::optional<Status> Record::status(const WorkloadInfo& workload) const {
  const auto& outcome = tally.outcomes[index_of(workload)];
  return outcome ? outcome->status() : std::nullopt;
}

std::optional<double> Record::figure(const WorkloadInfo& workload, std::string_view metric) const {
  const auto& outcome = tally.outcomes[index_of(workload)];
  if (!outcome || !outcome->has_figure()) return {};
  if (metric.empty()) return outcome->median.value();
  for (const Metric& candidate : tally.metrics_of(*outcome)) {
    if (candidate.name.str() == metric) return candidate.value.value();
  }
  return {};
}

Properties Record::properties() const {
  Properties all;
  for (const NamedProperty* property : traits->properties) all.emplace_hint(all.end(), *property);
  for (const Variable& variable : description().variables) all.emplace(variable.name.str(), variable.value);
  return all;
}

std::string Record::driver_label() const {
  const Description& d = description();
  if (d.runtime == RuntimeStatus::absent) return fmt::format("no {}", api_title(d.api));
  if (!d.has_device()) return fmt::format("{} fails on start", api_title(d.api));
  std::string label = d.family.str() + (d.family.empty() || d.release.empty() ? "" : " ") + d.release.str();
  if (label.empty()) label = "unknown driver";
  return d.power_mode.empty() ? label : fmt::format("{}, power mode {}", label, d.power_mode.str());
}

void Record::prefetch(std::span<const Rule> rules) const {
  constexpr std::size_t kCacheLine = 64;
  const auto* end = reinterpret_cast<const char*>(&tally.outcomes);
  for (const auto* line = reinterpret_cast<const char*>(this); line < end; line += kCacheLine)
    __builtin_prefetch(line);
  for (const Rule& rule : rules) {
    if (const WorkloadInfo* workload = rule.terms.front().workload)
      __builtin_prefetch(&tally.outcomes[index_of(*workload)]);
  }
}

Verdict Record::verdict(std::span<const Rule> rules) const {
  return description().has_device() ? decide(rules, *this).verdict : Verdict::no;
}

std::string Record::reason(std::span<const Rule> rules) const {
  return description().has_device() ? explain(decide(rules, *this), *this) : driver_label();
}

}  // namespace gpucensus::catalog
