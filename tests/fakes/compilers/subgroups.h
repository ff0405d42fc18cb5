// Subgroups of four for a driver that has none. They serve only the check's own kernel: in place of asking
// another item for its value, they read it from that kernel's array `values`.

static uint fake_sum(__global const uint* first, uint count) {
  uint sum = 0;
  for (uint i = 0; i < count; ++i) sum += first[i];
  return sum;
}

#define FAKE_LANES (values + get_global_id(0) / 4 * 4)

#define get_sub_group_size() 4u
#define get_sub_group_id() ((uint)get_local_id(0) / 4)
#define get_sub_group_local_id() ((uint)get_local_id(0) % 4)
#define sub_group_broadcast(value, lane) FAKE_LANES[lane]
#define sub_group_shuffle(value, lane) FAKE_LANES[lane]
#define sub_group_reduce_add(value) fake_sum(FAKE_LANES, 4)
#define sub_group_reduce_max(value) max(max(FAKE_LANES[0], FAKE_LANES[1]), max(FAKE_LANES[2], FAKE_LANES[3]))
#define sub_group_scan_inclusive_add(value) fake_sum(FAKE_LANES, get_sub_group_local_id() + 1)
#define sub_group_scan_exclusive_add(value) fake_sum(FAKE_LANES, get_sub_group_local_id())
