// A 5x5 mean, weighted by nearness in place and in grey.
#define RADIUS 2
#include "image.h"

// A weight is 2^-(SPACE * distance^2 + (GREY * difference)^2), for sigmas of 2 and 30.
#define SPACE 0.18033688f
#define GREY 0.028310727f

// 2^x for x within a half of zero, to four digits.
#define SMALL_EXP2(x) (1.0f + (x) * (0.693283f + (x) * (0.242211f + (x) * 0.0550090f)))

// For powers from -120 to 0. Where a device has no instruction for it, the library's function is slow.
INLINE float plain_exp2(float power) {
  const int whole = (int)(power - 0.5f);
  return as_float(as_uint(SMALL_EXP2(power - (float)whole)) + ((uint)whole << 23));
}

KERNEL void shape_4_1(IMAGE_PARAMETERS, OUT(uchar) out) {
  READ_PATCH
  uint word = 0;
  FOR_PIXELS(c) {
    float sum = 0, total = 0;
    FOR_WINDOW(row, column) {
      const float grey = (float)patch[row][column], difference = GREY * (grey - (float)patch[2][2]);
      const int distance_squared = (row - 2) * (row - 2) + (column - 2) * (column - 2);
      const float weight = plain_exp2(-SPACE * distance_squared - difference * difference);
      sum += weight * grey;
      total += weight;
    }
    word |= (uint)min((int)(sum / total + 0.5f), 255) << (8 * c);
    NEXT_PIXEL;
  }
  WRITE_PIXELS(word);
}

#if TUNED
// Two pixels weigh the same for each other, so where an item owns both, one exponential serves the two.
#include "pixels.h"

#if IS_CPU
INLINE Real real_exp2(Real power) {
  const Real rounded = power + 12582912.0f;  // leaves the nearest whole number in the low bits
  const Real rest = power - (rounded - 12582912.0f);
  return as_float16(as_uint16(SMALL_EXP2(rest)) + (as_uint16(rounded) << 23));
}
#else
#define real_exp2 fast_exp2
#endif

INLINE void filter(IMAGE_PARAMETERS, OUT(uchar) out, const int pixels, const int rows) {
  const int x = GLOBAL_X * pixels, y = GLOBAL_Y * rows;
  if (x >= width || y >= height) return;
  const Strip strip = strip_at(x, width, pixels);
  // For the last three rows, newest first: scaled greys, and each pixel's sums of differences and of weights.
  Real grey[3][MOST_REALS], pull[3][REALS(8)], total[3][REALS(8)];
  FOR(step, rows + 4) {
    const int r = step - 2;
    load_reals(grey[0], ROW(y + r), &strip, pixels, 2);
    FOR(i, REALS(pixels) + 4) grey[0][i] *= GREY;
    FOR(c, REALS(pixels)) {
      pull[0][c] = (Real)0.0f;
      total[0][c] = (Real)1.0f;
    }
    // Each pixel `a` of the new row meets the twelve that come before it.
    FOR(tap, 12) {
      const int up = (tap + 3) / 5, dx = (tap + 3) % 5 - 2;
      FOR(i, REALS(pixels) + 4) {
        const int a = i - 2, b = a + dx;
        const bool owns_a = r >= 0 && r < rows && a >= 0 && a < REALS(pixels);
        const bool owns_b = r - up >= 0 && r - up < rows && b >= 0 && b < REALS(pixels);
        if (!owns_a && !owns_b) continue;
        const Real difference = grey[up][b + 2] - grey[0][a + 2];
        const Real weight = real_exp2(-SPACE * (dx * dx + up * up) - difference * difference);
        if (owns_a) {
          pull[0][a] += weight * difference;
          total[0][a] += weight;
        }
        if (owns_b) {
          pull[up][b] -= weight * difference;
          total[up][b] += weight;
        }
      }
    }
    if (r >= 2) {
      FOR(c, REALS(pixels)) pull[2][c] = (grey[2][c + 2] + fast_divide(pull[2][c], total[2][c])) * (1 / GREY);
      store_reals(out + (uint)(y + r - 2) * pitch + x, pull[2], pixels);
    }
    FOR(age, 2) {
      FOR(i, REALS(pixels) + 4) grey[2 - age][i] = grey[1 - age][i];
      FOR(c, REALS(pixels)) {
        pull[2 - age][c] = pull[1 - age][c];
        total[2 - age][c] = total[1 - age][c];
      }
    }
  }
}

#define SHAPE FILTER_SHAPE

#if WIDE_VECTORS
SHAPE(16, 4)
#else
SHAPE(8, 4)
SHAPE(4, 4)
#endif
#endif
