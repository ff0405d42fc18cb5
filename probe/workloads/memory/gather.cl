// Reads a table at scattered places. Adding the position keeps repeating indices from repeating places.

#define SHAPE(lanes, unused)                                                                                \
  KERNEL void shape_##lanes##_1(IN(float) table, uint mask, IN(uint) indices, OUT(float) out, uint count) { \
    const uint first = ITEM * lanes;                                                                        \
    if (first >= count) return;                                                                             \
    FOR(i, lanes) out[first + i] = table[(indices[first + i] + 61 * (first + i)) & mask];                   \
  }

SHAPE(1, 1)
SHAPE(4, 1)
