// Exports and imports, as lines of JSON. docs/registry.md gives both formats.
#pragma once

#include <functional>
#include <iosfwd>

#include "server/store/database.hpp"

namespace gpucensus {

// Appends the next few visible reports after `seq`, and moves `seq` on. False at the end.
bool export_public_part(store::Database& db, bool trusted_only, std::int64_t& seq, std::string& lines);

// A whole export has all that a registry holds, with the hashes of its secrets. It is the registry as it was
// when the export began, less the reports that are withdrawn before their turn comes.
enum class ExportKind { whole, public_reports };
void export_registry(store::Database& db, ExportKind kind,
                     const std::function<void(std::string_view)>& write_line);

struct Imported {
  std::int64_t added = 0;
  std::int64_t known = 0;
};

// Reads either kind. All or nothing: a fault names its line, and leaves the registry as it was.
Imported import_registry(store::Database& db, std::istream& in);

}  // namespace gpucensus
