// The least or greatest pixel of a square window. The including file defines RADIUS and PICK.
#include "pixels.h"

typedef Pack Digest;

INLINE Pack across(const Pack* values) {
  Pack picked = values[0];
  FOR(i, 2 * RADIUS) picked = PICK(picked, values[i + 1]);
  return picked;
}
#define down across

#include "window.h"

SHAPE(16, 4)
SHAPE(16, 8)
#if !WIDE_VECTORS
SHAPE(8, 8)
#endif
