// out = in, one vector of `lanes` floats for each item.

#define SHAPE(lanes, unused)                                                                              \
  KERNEL void shape_##lanes##_1(IN(VECTOR(float, lanes)) in, OUT(VECTOR(float, lanes)) out, uint count) { \
    const uint i = ITEM;                                                                                  \
    if (i < count) STREAM(lanes, out + i, in[i]);                                                         \
  }

SHAPE(1, 1)
SHAPE(4, 1)
#if IS_CPU
SHAPE(16, 1)
#endif
