// Registries keep digests, so any change to what is hashed here makes every test a new version.
#include "probe/suite/digest.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gpucensus {
namespace {

std::string hash_text(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

// The test is written out with the hash of each file's content in place of the file's name.
std::string digest_of(const LoadedTest& loaded) {
  SuiteTest test = loaded.test;
  test.name.clear();
  test.source = hash_text(loaded.source.text);
  for (const auto& [index, memory] : loaded.memory) {
    auto& argument = std::get<MemoryArgument>(test.args[index]);
    if (memory.in) argument.in = hash_text(memory.in->bytes);
    if (memory.expected) argument.out = hash_text(memory.expected->bytes);
    if (!memory.ignored.empty()) argument.ignore = hash_text(memory.ignored);
    argument.dtype = memory.type;
    argument.shape = Shape{memory.size_bytes / element_info(memory.type).size_bytes};
  }
  return hash_text(suite_text({.tests = {test}}));
}

}  // namespace gpucensus
