// A blur with the weights 1-4-6-4-1 across and down, in integers.
#define RADIUS 2
#include "image.h"

#define BINOMIAL(i) ((i) == 2 ? 6u : (i) % 2 == 1 ? 4u : 1u)

KERNEL void shape_4_1(IMAGE_PARAMETERS, OUT(uchar) out) {
  READ_PATCH
  uint word = 0;
  FOR_PIXELS(c) {
    uint sum = 128;
    FOR_WINDOW(row, column) sum += BINOMIAL(row) * BINOMIAL(column) * patch[row][column];
    word |= (sum >> 8) << (8 * c);
    NEXT_PIXEL;
  }
  WRITE_PIXELS(word);
}

#if TUNED
// The weights sum to 256, so a sum just fits 16 bits.
#include "pixels.h"

typedef Sum Digest;

INLINE Sum weigh(Sum a, Sum b, Sum c, Sum d, Sum e) { return a + e + (Sum)4 * (b + d) + (Sum)6 * c; }

INLINE Digest across(const Pack* row) {
  return weigh(widen(row[0]), widen(row[1]), widen(row[2]), widen(row[3]), widen(row[4]));
}

INLINE Pack down(const Digest* rows) {
  return high_bytes(weigh(rows[0], rows[1], rows[2], rows[3], rows[4]) + sum_of(128));
}

#include "window.h"

SHAPE(16, 8)
#if !WIDE_VECTORS
SHAPE(8, 8)
#endif
#endif
