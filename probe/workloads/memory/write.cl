// Each item writes one vector of `lanes` floats, made from a hash of its place.

#define SHAPE(lanes, unused)                                                                       \
  KERNEL void shape_##lanes##_1(OUT(VECTOR(float, lanes)) out, uint count, uint multiplier) {      \
    const uint i = ITEM;                                                                           \
    if (i < count) STREAM(lanes, out + i, (VECTOR(float, lanes))((float)((i * multiplier) >> 8))); \
  }

SHAPE(1, 1)
SHAPE(4, 1)
#if IS_CPU
SHAPE(16, 1)
#endif
