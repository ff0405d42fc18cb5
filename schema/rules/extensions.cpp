// Reads the embedded list of extensions.
#include "schema/rules/extensions.hpp"

#include "schema/embedded.hpp"
#include "schema/text.hpp"

namespace gpucensus {

std::span<const EmbeddedFile> extension_files();

std::span<const std::string_view> known_extensions() {
  static const auto names = split(extension_files().front().bytes, kSpaces);
  return names;
}

}  // namespace gpucensus
