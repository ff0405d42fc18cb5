// The catalog: the device list in memory, as it stood at one moment.
#pragma once

#include "server/catalog/index.hpp"
#include "server/store/runs.hpp"

namespace gpucensus::catalog {

struct Catalog {
  store::CatalogState state;
  Index all;
  Index trusted;  // as if only the reports that came with a token had been sent
  std::shared_ptr<const WorkloadSet> workloads;  // with the latest version of each suite that is not hidden
};

using CatalogPtr = std::shared_ptr<const Catalog>;

}  // namespace gpucensus::catalog
