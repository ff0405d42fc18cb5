// Exports and imports, as lines of JSON. docs/registry.md gives both formats.
#pragma once

#include <iosfwd>

#include "server/store/database.hpp"

namespace gpucensus {

// Appends the next few visible reports after `seq`, and moves `seq` on. False at the end.
bool export_public_part(store::Database& db, std::int64_t& seq, std::string& lines);

// All that a registry holds, secrets' hashes included, or else the visible reports alone.
enum class ExportKind { whole, public_reports };
void export_registry(store::Database& db, ExportKind kind, std::ostream& out);

struct Imported {
  std::int64_t added = 0;
  std::int64_t known = 0;
};

// Reads either kind. All or nothing: a fault names its line, and leaves the registry as it was.
Imported import_registry(store::Database& db, std::istream& in);

}  // namespace gpucensus
