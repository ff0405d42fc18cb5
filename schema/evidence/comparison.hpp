// Two reports side by side: their devices and results in pairs, with what changed.
#pragma once

#include "schema/evidence/change.hpp"

namespace gpucensus {

// In each pair, one side is null where the other has no partner.
struct ResultPair {
  const Result* before = nullptr;
  const Result* after = nullptr;
  std::optional<ChangeKind> change;
};

struct DevicePair {
  const Device* before = nullptr;
  const Device* after = nullptr;
  std::vector<ResultPair> results;
};

// Devices are paired by API and name where they can be, and then more loosely. The pairs keep the order of
// `before`, and point into both reports.
std::vector<DevicePair> compare_reports(const Report& before, const Report& after);

}  // namespace gpucensus
