// What the fuzzers run. A target takes any bytes, and throws only when a promise of its reader is broken.
#pragma once

#include <span>
#include <string_view>

namespace gpucensus {

struct FuzzTarget {
  std::string_view name;  // also its folder in corpus/
  // Whether the reader accepted the input.
  bool (*run)(std::string_view input);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace gpucensus
