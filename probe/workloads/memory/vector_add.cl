// sum = a + b, one vector of `lanes` floats for each item.

#define SHAPE(lanes, unused)                                                            \
  KERNEL void shape_##lanes##_1(IN(VECTOR(float, lanes)) a, IN(VECTOR(float, lanes)) b, \
                                OUT(VECTOR(float, lanes)) sum, uint count) {            \
    const uint i = ITEM;                                                                \
    if (i < count) sum[i] = a[i] + b[i];                                                \
  }

SHAPE(1, 1)
SHAPE(4, 1)
SHAPE(16, 1)
SHAPE(2, 1)
