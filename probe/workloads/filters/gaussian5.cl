// 1-4-6-4-1 across and down, in integers: 256 times a pixel just fits 16 bits.
#include "pixels.h"

#define RADIUS 2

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
