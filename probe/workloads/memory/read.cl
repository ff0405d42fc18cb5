// Each item sums `loads` vectors of `lanes` floats. `spread` neighbouring items interleave their vectors.

#define SHAPE(lanes, loads)                                                                     \
  KERNEL void shape_##lanes##_##loads(IN(VECTOR(float, lanes)) in, OUT(float) sums, uint items, \
                                      uint spread) {                                            \
    const uint item = ITEM;                                                                     \
    if (item >= items) return;                                                                  \
    in += (item & ~(spread - 1)) * loads + (item & (spread - 1));                               \
    VECTOR(float, lanes) sum = in[0];                                                           \
    FOR(i, loads - 1) sum = sum + in[(i + 1) * spread];                                         \
    float total = 0;                                                                            \
    FOR(i, lanes) total += LANE(float, sum, i);                                                 \
    sums[item] = total;                                                                         \
  }

#if IS_CPU
SHAPE(16, 16)
#else
SHAPE(4, 32)
SHAPE(4, 16)
SHAPE(1, 32)
#endif
