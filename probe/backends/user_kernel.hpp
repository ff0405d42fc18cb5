// What the user's own kernels need of a back end, beyond what the built-in ones do.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "probe/backends/image_layout.hpp"

namespace gpucensus {

// In items, with one to three dimensions. `local` and `offset` may be empty.
struct LaunchRange {
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;
  std::vector<std::size_t> offset;
  bool operator==(const LaunchRange&) const = default;
};

struct LocalMemory {
  std::size_t size_bytes = 0;
  bool operator==(const LocalMemory&) const = default;
};

struct NullPointer {
  bool operator==(const NullPointer&) const = default;
};

// In the order of OpenCL's constants.
enum class Addressing { none, clamp_to_edge, clamp, repeat, mirrored_repeat };
constexpr auto names_of(Addressing) {
  return std::array{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
}

struct Sampler {
  bool normalized = false;
  Addressing addressing = Addressing::clamp;
  bool linear = false;
  bool operator==(const Sampler&) const = default;
};

}  // namespace gpucensus
