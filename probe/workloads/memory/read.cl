// Each item sums `loads` vectors of `lanes` floats: the first at item * `step`, the others `stride` apart.

#define SHAPE(lanes, loads)                                                                                \
  KERNEL void shape_##lanes##_##loads(IN(VECTOR(float, lanes)) in, OUT(float) sums, uint items, uint step, \
                                      uint stride) {                                                       \
    const uint item = ITEM;                                                                                \
    if (item >= items) return;                                                                             \
    VECTOR(float, lanes) sum = (VECTOR(float, lanes))0.0f;                                                 \
    ROLLED for (int first = 0; first < loads; first += 16) {                                               \
      FOR(i, loads < 16 ? loads : 16) sum = sum + in[item * step + (first + i) * stride];                  \
    }                                                                                                      \
    float total = 0;                                                                                       \
    FOR(i, lanes) total += LANE(float, sum, i);                                                            \
    sums[item] = total;                                                                                    \
  }

SHAPE(1, 256)
#if IS_CPU
SHAPE(16, 16)
SHAPE(16, 8)
#else
SHAPE(4, 256)
SHAPE(4, 32)
#endif
