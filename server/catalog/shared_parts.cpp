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
  if (traits.extensions) traits.extensions = *extension_lists_.insert(traits.extensions).first;
  return by_digest_[digest] = std::make_shared<Traits>(std::move(traits));
}

void SharedParts::release_unused() {
  const std::lock_guard lock(mutex_);
  const auto is_unused = [](const auto& shared) { return shared.use_count() == 1; };
  std::erase_if(texts_, is_unused);
  if (std::erase_if(by_digest_, [&](const auto& known) { return is_unused(known.second); }) == 0) return;
  std::erase_if(properties_, is_unused);
  std::erase_if(extension_lists_, is_unused);
}

}  // namespace gpucensus::catalog
