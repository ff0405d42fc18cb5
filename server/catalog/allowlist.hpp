// Which drivers of an entry an app may rely on, and which it must avoid.
#pragma once

#include "server/catalog/entry.hpp"

namespace gpucensus::catalog {

// The defaults admit the least.
struct Admission {
  std::vector<Rule> rules;
  bool tokens_only = false;     // count only reports sent with a submit token
  bool claimed = false;         // also drivers that were not measured
  bool unknown_models = false;  // also chips whose phone or board is not known
  bool unloadable = false;      // also Android drivers that no app is known to load
};

struct Listing {
  const Record* record = nullptr;
  Verdict verdict = Verdict::no;  // yes or no: without evidence a driver is not listed
  std::string_view fault;         // why a driver fails that no rule fails
};

std::vector<Listing> listings_of(const Entry& entry, const Admission& admission);
// Empty for a pass.
std::string reason_for(const Listing& listing, const Admission& admission);

}  // namespace gpucensus::catalog
