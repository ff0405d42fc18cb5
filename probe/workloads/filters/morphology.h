// The least or greatest pixel of a square window. The including file defines RADIUS, and which to pick: PICK
// from two pixels, and PICK_PACKED from two Packs.
#include "image.h"

KERNEL void shape_4_1(IMAGE_PARAMETERS, OUT(uchar) out) {
  READ_PATCH
  uint word = 0;
  FOR_PIXELS(c) {
    uint picked = patch[0][0];
    FOR_WINDOW(row, column) picked = PICK(picked, patch[row][column]);
    word |= picked << (8 * c);
    NEXT_PIXEL;
  }
  WRITE_PIXELS(word);
}

#if TUNED
#include "pixels.h"

typedef Pack Digest;

INLINE Pack across(const Pack* values) {
  Pack picked = values[0];
  FOR(i, 2 * RADIUS) picked = PICK_PACKED(picked, values[i + 1]);
  return picked;
}
#define down across

#include "window.h"

SHAPE(16, 4)
SHAPE(16, 8)
#if !WIDE_VECTORS
SHAPE(8, 8)
#endif
#endif
