// Every item applies each atomic function to the one cell that the function has, and records what three of
// them gave back. All items share one set of cells in global memory, and each group has one in local memory.
// No item waits for another, which OpenCL does not promise to allow.
#include "cuda_builtins.h"

#define CELLS 10

#define APPLY_BASE(cells, returns)                       \
  atomic_add(&cells[0], value);                          \
  atomic_sub(&cells[1], value);                          \
  returns[3 * ITEM] = atomic_inc(&cells[2]);             \
  returns[3 * ITEM + 1] = atomic_xchg(&cells[3], value); \
  returns[3 * ITEM + 2] = atomic_cmpxchg(&cells[4], start, value);

#if LACKS_EXTENDED_ATOMICS
#define APPLY_EXTENDED(cells)
#else
#define APPLY_EXTENDED(cells)                    \
  atomic_min(&cells[5], value);                  \
  atomic_max(&cells[6], value);                  \
  atomic_and(&cells[7], ~(1u << (value % 29u))); \
  atomic_or(&cells[8], 1u << (value % 29u));     \
  atomic_xor(&cells[9], value);
#endif

// The launch has whole groups only. `group_cells` receives each group's local cells.
KERNEL void contend(IN(uint) values, uint start, GLOBAL uint* global_cells, OUT(uint) global_returns,
                    OUT(uint) group_cells, OUT(uint) local_returns) {
  SHARED uint local_cells[CELLS];
  const uint value = values[ITEM];
  if (LOCAL_X == 0)
    FOR(i, CELLS) local_cells[i] = start;
  BARRIER();
  APPLY_BASE(global_cells, global_returns)
  APPLY_EXTENDED(global_cells)
  APPLY_BASE(local_cells, local_returns)
  APPLY_EXTENDED(local_cells)
  BARRIER();
  if (LOCAL_X == 0)
    FOR(i, CELLS) group_cells[CELLS * GROUP + i] = local_cells[i];
}
