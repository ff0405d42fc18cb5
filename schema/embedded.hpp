// Files that the build puts inside a binary (see cmake/Embed.cmake).
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace gpucensus {

struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;  // followed by a NUL
};

inline std::optional<std::string_view> find_embedded(std::span<const EmbeddedFile> files,
                                                     std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.bytes;
  }
  return std::nullopt;
}

}  // namespace gpucensus
