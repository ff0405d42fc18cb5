// Reads traits from stored reports, and shares equal parts of the evidence.
#include "server/catalog/shared_parts.hpp"

#include "server/store/reports.hpp"
#include "server/store/runs.hpp"

namespace gpucensus::catalog {

void SharedParts::share(store::Database& db, Evidence& evidence) {
  evidence.description.traits = traits_for(db, evidence);
  const std::lock_guard lock(mutex_);
  for (Outcome& outcome : evidence.outcomes) {
    outcome.detail = *texts_.insert(outcome.detail).first;
    for (Metric& metric : outcome.metrics) metric.name = *texts_.insert(metric.name).first;
  }
}

std::shared_ptr<const Traits> SharedParts::traits_for(store::Database& db, const Evidence& evidence) {
  const std::string& digest = evidence.description.traits_digest;
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_digest_.find(digest); known != by_digest_.end()) return known->second;
  }
  if (!evidence.description.has_device()) return add(digest, {});
  // The report's other devices are likely to be asked for next, so it is read once for all of them.
  const Report report = store::visible_report(db, evidence.source.report_id).value();
  const Device& own = report.devices.at(evidence.source.device);
  for (const Device& other : report.devices) {
    if (&other == &own) continue;
    const Traits traits = traits_of(other);
    add(store::digest_of(traits), traits);
  }
  return add(digest, traits_of(own));
}

std::shared_ptr<const Traits> SharedParts::add(const std::string& digest, Traits traits) {
  const std::lock_guard lock(mutex_);
  if (const auto known = by_digest_.find(digest); known != by_digest_.end()) return known->second;
  for (PropertyPtr& property : traits.properties) property = *properties_.insert(property).first;
  return by_digest_[digest] = std::make_shared<Traits>(std::move(traits));
}

void SharedParts::release_unused() {
  const std::lock_guard lock(mutex_);
  std::erase_if(texts_, [](const SharedText& text) { return text.use_count() == 1; });
  if (std::erase_if(by_digest_, [](const auto& known) { return known.second.use_count() == 1; }) > 0)
    std::erase_if(properties_, [](const PropertyPtr& property) { return property.use_count() == 1; });
}

}  // namespace gpucensus::catalog
