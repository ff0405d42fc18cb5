// One driver on one entry, as memory holds it. Rules are evaluated on these.
#pragma once

#include <memory>

#include "schema/rules/rules.hpp"
#include "server/catalog/tally.hpp"

namespace gpucensus::catalog {

class Record : public Evidence {
 public:
  // `submitters` are those behind the evidence: where anyone has measured, imports confirm nothing.
  Record(std::int64_t row, const Counts& all_counts, std::int32_t submitter_count, Tally result,
         std::shared_ptr<const Traits> shared_traits);

  Fact field(Field field) const override;
  const Property* property(std::string_view name) const override;
  std::optional<bool> has_extension(std::string_view name) const override;
  std::optional<Status> status(const WorkloadInfo& workload) const override;
  std::optional<double> figure(const WorkloadInfo& workload, std::string_view metric) const override;

  const Description& description() const { return tally.description; }
  Properties properties() const;
  // As in "Rusticl 25.0.7" or "no OpenCL".
  std::string driver_label() const;
  // The same driver by the reports sent with a token alone; null if there are none.
  const Record* by_tokens() const { return counts.any(false) ? trusted.get() : this; }

  // A model without a working runtime meets no rules.
  Verdict verdict(std::span<const Rule> rules) const;
  std::string reason(std::span<const Rule> rules) const;

  // A scan of many records mostly waits for memory. This asks ahead for what describes the record, and for
  // the outcomes that the rules read.
  void prefetch(std::span<const Rule> rules = {}) const;
  static constexpr std::size_t kPrefetchAhead = 8;  // records

  std::int64_t id;
  Counts counts;
  std::int32_t submitters;
  std::shared_ptr<const Traits> traits;
  Tally tally;
  std::unique_ptr<const Record> trusted;
};

}  // namespace gpucensus::catalog
