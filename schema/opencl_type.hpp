// How the answer to an OpenCL query is laid out. opencl_properties.def gives each query one of these.
#pragma once

namespace gpucensus {

enum class OpenClType {
  text,
  boolean,
  // Numbers, and lists of them.
  u32,
  u64,
  size,
  u32s,
  u64s,
  sizes,
  // Lists of structures, each written as one string.
  named_versions,
  intel_queue_families,
  image_formats,
  // One enumerator of opencl_constants.def.
  cache_type,
  local_type,
  channel_order,
  channel_type,
  // Lists of enumerators.
  partitions,
  handle_types,
  semaphore_types,
  // Bit fields, from here on.
  device_type,
  fp_config,
  execution,
  queue_properties,
  affinity_domain,
  svm,
  atomics,
  device_enqueue,
  command_buffer,
  mutable_dispatch,
  terminate,
  dot_product,
  arm_scheduling,
  arm_termination,
  intel_features,
  intel_usm,
};

constexpr bool is_bit_field(OpenClType type) { return type >= OpenClType::device_type; }

}  // namespace gpucensus
