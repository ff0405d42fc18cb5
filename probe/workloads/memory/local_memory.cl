// A group loads a tile of 256 vectors into on-chip memory; each item then sums 16 of them in every round.

#define SHAPE(lanes, unused)                                                                          \
  KERNEL void shape_##lanes##_1(IN(VECTOR(uint, lanes)) in, OUT(VECTOR(uint, lanes)) out, uint items, \
                                int rounds) {                                                         \
    SHARED VECTOR(uint, lanes) tile[256];                                                             \
    for (uint i = LOCAL_X; i < 256; i += GROUP_WIDTH) tile[i] = in[i];                                \
    BARRIER();                                                                                        \
    const uint item = ITEM;                                                                           \
    VECTOR(uint, lanes) sum = (VECTOR(uint, lanes))0u;                                                \
    ROLLED for (int pass = 0; pass < rounds; ++pass) {                                                \
      const LOCAL VECTOR(uint, lanes)* from = tile + ((item + pass) & 127);                           \
      FOR(i, 16) sum = sum + from[8 * i];                                                             \
    }                                                                                                 \
    if (item < items) out[item] = sum;                                                                \
  }

SHAPE(1, 1)
#if IS_CPU && LOCAL_BYTES >= 16384
SHAPE(16, 1)
#elif LOCAL_BYTES >= 8192
SHAPE(4, 1)
#endif
