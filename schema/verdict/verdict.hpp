// Whether a driver, an entry or a report meets a set of rules. Every command, route and page asks these.
#pragma once

#include "schema/evidence/entry.hpp"
#include "schema/rules/rules.hpp"

namespace gpucensus {

// A driver meets the rules if it meets each of them and is not broken. A missing runtime meets none.
Decision judge(std::span<const Rule> rules, const Evidence& driver);
// As in "version>=1.2: version is 1.1". It builds a string, so ask only for what is shown.
std::string explain(const Decision& decision, const Evidence& driver);

struct EntryDecision {
  Verdict verdict = Verdict::no;
  const Evidence* judged = nullptr;  // the driver that speaks for the entry on these rules
  const Evidence* driver = nullptr;  // the one that decided: that one, or a newer one
  Decision on_driver;
};

// An entry has the verdict of the driver that speaks for it, unless a newer driver fails the rules.
EntryDecision judge(std::span<const Rule> rules, const Entry& entry);
std::string explain(const EntryDecision& decision, const Entry& entry);

struct ReportDecision {
  Decision decision;
  std::optional<Evidence> device;  // the one that came closest; empty when the runtimes alone decide
  std::string reason;
};

// Whether some device of the report meets the rules.
ReportDecision judge(std::span<const Rule> rules, const Report& report);

}  // namespace gpucensus
