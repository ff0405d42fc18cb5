// The plain shape of a median. It finds the answer bit by bit, as the greatest value that no more than half
// of the window lies below. The including file defines RADIUS.
#include "image.h"

KERNEL void shape_4_1(IMAGE_PARAMETERS, OUT(uchar) out) {
  READ_PATCH
  uint word = 0;
  FOR_PIXELS(c) {
    uint median = 0;
    ROLLED for (uint bit = 128; bit != 0; bit >>= 1) {
      int below = 0;
      FOR_WINDOW(row, column) below += patch[row][column] < median + bit ? 1 : 0;
      median += below <= SIDE * SIDE / 2 ? bit : 0;
    }
    word |= median << (8 * c);
    NEXT_PIXEL;
  }
  WRITE_PIXELS(word);
}
