// out = in, one vector of `lanes` floats for each item.

#define SHAPE(lanes, unused)                                                                              \
  KERNEL void shape_##lanes##_1(IN(VECTOR(float, lanes)) in, OUT(VECTOR(float, lanes)) out, uint count) { \
    const uint i = ITEM;                                                                                  \
    if (i < count) out[i] = in[i];                                                                        \
  }

SHAPE(4, 1)
#if IS_CPU
SHAPE(16, 1)
#else
SHAPE(1, 1)
#endif
