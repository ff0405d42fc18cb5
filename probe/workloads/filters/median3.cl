// The median of a 3x3 window.
#define RADIUS 1
#include "median.h"

#if TUNED
// With each row sorted, the median is the middle of the greatest low, the middle of the middles and the least
// high.
#include "pixels.h"

typedef struct {
  Pack low, middle, high;
} Digest;

// The middle value is the sum less the other two. Carries between packed pixels cancel out.
INLINE Digest sort3(Pack a, Pack b, Pack c) {
  Digest sorted;
  sorted.low = lesser3(a, b, c);
  sorted.high = greater3(a, b, c);
  sorted.middle = a + b + c - sorted.low - sorted.high;
  return sorted;
}

INLINE Digest across(const Pack* row) { return sort3(row[0], row[1], row[2]); }

INLINE Pack down(const Digest* rows) {
  return sort3(greater3(rows[0].low, rows[1].low, rows[2].low),
               sort3(rows[0].middle, rows[1].middle, rows[2].middle).middle,
               lesser3(rows[0].high, rows[1].high, rows[2].high))
      .middle;
}

#include "window.h"

SHAPE(16, 8)
SHAPE(16, 4)
#if !WIDE_VECTORS
SHAPE(8, 8)
#endif
#endif
