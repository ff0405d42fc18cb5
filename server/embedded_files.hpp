// The templates, stylesheet, script and published documents inside the binary.
#pragma once

#include <string>

#include "schema/embedded.hpp"
#include "server/crypto.hpp"

namespace gpucensus {

std::span<const EmbeddedFile> web_files();

// Differs between builds whose files or release differ, so that caches can tell.
inline const std::string& build_tag() {
  static const std::string tag = [] {
    std::string all = GPUCENSUS_VERSION;
    for (const EmbeddedFile& file : web_files()) all += file.bytes;
    return sha256(all).substr(0, 10);
  }();
  return tag;
}

}  // namespace gpucensus
