// The weighted sum of a 5x5 window.
#define RADIUS 2
#include "image.h"

KERNEL void shape_4_1(IMAGE_PARAMETERS, OUT(uchar) out, TABLE(float) table) {
  READ_PATCH
  float weights[25];
  FOR(i, 25) weights[i] = table[i];
  uint word = 0;
  FOR_PIXELS(c) {
    float sum = 0.5f;
    FOR_WINDOW(row, column) sum += weights[SIDE * row + column] * (float)patch[row][column];
    word |= (uint)clamp((int)sum, 0, 255) << (8 * c);
    NEXT_PIXEL;
  }
  WRITE_PIXELS(word);
}

#if TUNED
// Each row is converted once and added to the five outputs that it touches.
#include "pixels.h"

INLINE void filter(IMAGE_PARAMETERS, OUT(uchar) out, TABLE(float) table, const int pixels, const int rows) {
  const int x = GLOBAL_X * pixels, y = GLOBAL_Y * rows;
  if (x >= width || y >= height) return;
  const Strip strip = strip_at(x, width, pixels);
  float weights[25];
  FOR(i, 25) weights[i] = table[i];
  Real sums[5][REALS(8)];  // a ring of output rows
  FOR(r, rows + 4) {
    Real row[MOST_REALS];
    load_reals(row, ROW(y + r - 2), &strip, pixels, 2);
    FOR(dy, 5) {
      if (r - dy < 0 || r - dy >= rows) continue;
      Real* sum = sums[(r - dy) % 5];
      FOR(dx, 5) {
        FOR(c, REALS(pixels))
          sum[c] = (dx + dy == 0 ? (Real)0.0f : sum[c]) + weights[5 * dy + dx] * row[c + dx];
      }
    }
    if (r >= 4) store_reals(out + (uint)(y + r - 4) * pitch + x, sums[(r - 4) % 5], pixels);
  }
}

#define SHAPE(pixels, rows)                                                                     \
  KERNEL void shape_##pixels##_##rows(IMAGE_PARAMETERS, OUT(uchar) out, TABLE(float) weights) { \
    filter(IMAGE_ARGUMENTS, out, weights, pixels, rows);                                        \
  }

#if WIDE_VECTORS
SHAPE(16, 8)
#else
SHAPE(8, 8)
SHAPE(4, 8)
#endif
#endif
