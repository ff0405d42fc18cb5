// What a device allows and what its hardware can reach, read from its properties whatever the API.
#pragma once

#include <cstdint>
#include <optional>

#include "probe/backends/backend.hpp"
#include "probe/backends/promises.hpp"

namespace gpucensus {

struct Limits {
  Api api = Api::opencl;
  bool is_cpu = false;
  bool emulates_gpu = false;  // a CPU whose driver runs one item in each vector lane, as a GPU does
  bool shares_host_memory = false;
  std::size_t compute_units = 1;
  Extent group;  // the most items along each side
  std::uint64_t memory_bytes = 0;
  std::uint64_t allocation_bytes = 0;
  std::uint64_t cache_bytes = 0;
  std::uint64_t local_bytes = 0;
  std::optional<Extent> texture;  // the largest, where there are any
  bool advertises_fp16 = false;
  bool advertises_fp64 = false;
  bool advertises_dot = false;
  int nvidia_arch = 0;  // as __CUDA_ARCH__ counts; 0 unless the compiler is NVIDIA's
  Promises promises;

  // The hardware's ceilings, where they are known.
  std::optional<double> fp32_flops;
  std::optional<double> fp16_flops;
  std::optional<double> fp64_flops;
  std::optional<double> memory_bytes_per_second;

  bool takes_cpu_shapes() const { return is_cpu && !emulates_gpu; }
};

Limits limits_of(const Device& device);

}  // namespace gpucensus
