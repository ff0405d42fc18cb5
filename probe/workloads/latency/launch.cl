// Counts its own launches, which is the least that a kernel can do and still be checked.

#define SHAPE(x, y) \
  KERNEL void shape_1_1(OUT(uint) count) { *count += 1; }

SHAPE(1, 1)
