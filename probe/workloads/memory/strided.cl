// Transposes a matrix the direct way: neighbouring items read neighbouring rows of one column.

#define SHAPE(lanes, unused)                                                               \
  KERNEL void shape_##lanes##_1(IN(float) in, OUT(float) out, uint rows, uint columns) {   \
    const uint row = GLOBAL_X * lanes, column = GLOBAL_Y;                                  \
    FOR(i, lanes) {                                                                        \
      if (row + i < rows) out[column * rows + row + i] = in[(row + i) * columns + column]; \
    }                                                                                      \
  }

SHAPE(1, 1)
SHAPE(4, 1)
