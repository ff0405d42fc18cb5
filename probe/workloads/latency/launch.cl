// The least that a kernel can do and still be checked: count its launches.

#define SHAPE(x, y) \
  KERNEL void shape_1_1(OUT(uint) count) { *count += 1; }

SHAPE(1, 1)
