// Which drivers an app may rely on, which it must avoid, and which the allow-list leaves out.
#pragma once

#include <map>
#include <set>

#include "schema/verdict/verdict.hpp"

namespace gpucensus {

// The defaults admit the least.
struct AllowlistOptions {
  std::vector<Rule> rules;
  bool claimed = false;         // also drivers that were not measured
  bool unknown_models = false;  // also chips whose phone or board is not known
  bool unloadable = false;      // also Android drivers that no app is known to load
};

enum class Placement { pass, fail, omitted };
constexpr auto names_of(Placement) { return std::array{"pass", "fail", "omitted"}; }

enum class Omission {
  outvoted,
  unknown_model,
  out_of_scope,
  claimed,
  no_evidence,
  loading_unknown,
  disputed
};
constexpr auto names_of(Omission) {
  return std::array{"outvoted",    "unknown_model",   "out_of_scope", "claimed",
                    "no_evidence", "loading_unknown", "disputed"};
}

// Where the allow-list puts one driver.
struct AllowlistRow {
  const Evidence* driver = nullptr;
  Decision decision;
  Placement placement = Placement::omitted;
  std::optional<Omission> omission;
};

AllowlistRow place_in_allowlist(const Entry& entry, const Evidence& driver, const AllowlistOptions& options);
std::string explain(const AllowlistRow& row);

// Its rows point into its own rules, so it cannot be copied.
struct Allowlist {
  explicit Allowlist(AllowlistOptions chosen) : options(std::move(chosen)) {}
  Allowlist(const Allowlist&) = delete;
  Allowlist& operator=(const Allowlist&) = delete;

  void add(const EntryPtr& entry);

  const AllowlistOptions options;
  std::vector<AllowlistRow> pass, fail;
  std::map<Omission, int> omitted;
  std::optional<double> created;  // the date of the newest report

 private:
  std::vector<EntryPtr> entries_;     // which the rows point into
  std::set<const Evidence*> shared_;  // the drivers added so far that several entries of a model may have
};

}  // namespace gpucensus
