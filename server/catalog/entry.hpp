// A line of the device list: one API on one device, with its drivers' history.
#pragma once

#include "server/catalog/record.hpp"

namespace gpucensus::catalog {

using RecordPtr = std::shared_ptr<const Record>;

// A workload that passed on one driver and, on the next of its family, fails or is slower.
struct Regression {
  const WorkloadInfo* workload = nullptr;
  const Record* before = nullptr;
  const Record* after = nullptr;
  const Record* fixed = nullptr;  // the first later driver that is as good as `before` again
};

struct Entry {
  Text id;
  std::string name;
  std::string search_text;
  const Description* identity = nullptr;  // from one of the drivers
  std::vector<RecordPtr> drivers;         // in history order
  const Record* shown = nullptr;
  std::int64_t reports = 0;
  std::int64_t updated = 0;
  std::vector<Regression> regressions;

  // Whether the record says "no runtime" of an OS build on which someone else found one.
  bool outvoted(const Record& record) const;
  bool disputed() const;
};

using EntryPtr = std::shared_ptr<const Entry>;

// By family and power mode, then the newest first. Records without a device come last.
bool in_history_order(const RecordPtr& a, const RecordPtr& b);

// The entries of one group (schema/identity/identity.hpp), from its records in history order.
std::vector<EntryPtr> entries_of(std::span<const RecordPtr> records);

// Letters and digits alone, in lower case, so that "sm g991" and "SM-G991" search alike. A dot keeps
// two numbers apart.
std::string searchable(std::string_view text);

}  // namespace gpucensus::catalog
