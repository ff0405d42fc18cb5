// Each item records its place in its subgroup, and what each subgroup function gave it.
// The host defines SHUFFLE as the device's function for that, if it has one.
#define NEEDS_NEWEST_OPENCL_C
#include "cuda_builtins.h"

#ifdef __CUDACC__
#define SHUFFLE sub_group_shuffle
#elif defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define RECORD_WORDS 9

// The launch has whole groups only, since every item of a subgroup must reach each call.
KERNEL void exchange(IN(uint) values, OUT(uint) records) {
  const uint value = values[ITEM], at = RECORD_WORDS * ITEM;
  const uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  records[at] = get_sub_group_id();
  records[at + 1] = lane;
  records[at + 2] = size;
  records[at + 3] = sub_group_broadcast(value, size / 2);
  records[at + 4] = (uint)sub_group_reduce_add((float)value);
  records[at + 5] = sub_group_reduce_max(value);
  records[at + 6] = sub_group_scan_inclusive_add(value);
  records[at + 7] = sub_group_scan_exclusive_add(value);
#ifdef SHUFFLE
  records[at + 8] = SHUFFLE(value, (5 * lane + 1) % size);
#endif
}
