// An allow-list as the file that an app ships. docs/allowlist.md describes it.
#pragma once

#include "schema/verdict/allowlist.hpp"

namespace gpucensus {

enum class AllowlistFormat { json, csv };

// The file may be large, so it is written in parts. The list must outlive this.
class AllowlistFile {
 public:
  AllowlistFile(const Allowlist& list, AllowlistFormat format) : list_(&list), format_(format) {}

  // Appends the next part, and gives false with the last.
  bool write_part(std::string& part);

 private:
  const Allowlist* list_;
  AllowlistFormat format_;
  std::size_t next_ = 0;  // of the rows that pass, and then of those that fail
};

}  // namespace gpucensus
