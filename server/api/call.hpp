// A request, with all that its handler may use.
#pragma once

#include "server/http/guard.hpp"
#include "server/http/work_slot.hpp"
#include "server/registry/registry.hpp"

namespace gpucensus::api {

struct Call {
  const http::Request& request;
  Registry& registry;
  http::Guard& guard;

  // These are set for the routes that read the catalog.
  catalog::CatalogPtr catalog;
  http::WorkSlot* slot = nullptr;
  bool trusted = false;  // only the reports that came with a token are to count

  const catalog::Index& index() const { return trusted ? catalog->trusted : catalog->all; }
  const WorkloadSet& workloads() const { return *catalog->workloads; }
};

using Handler = http::Response(const Call&);

}  // namespace gpucensus::api
