// The Harris response: Sobel gradients, their products summed over 3x3, then det - k * trace^2. Every sum is
// a whole number below 2^24, so only the last step rounds.
#define RADIUS 2
#include "image.h"

// As OpenCV scales it: each gradient by 1 / (4 * 3 * 255).
#define SCALE 1.14054991e-14f
#define RESPONSE(xx, xy, yy) (((xx) * (yy) - (xy) * (xy) - 0.04f * ((xx) + (yy)) * ((xx) + (yy))) * SCALE)

#define SMOOTH(a, b, c) ((int)((a) + 2 * (b) + (c)))

KERNEL void shape_4_1(IMAGE_PARAMETERS, OUT(float) out) {
  READ_PATCH
  FOR_PIXELS(c) {
    int xx = 0, xy = 0, yy = 0;
    FOR(i, 9) {
      const int top = i / 3, left = i % 3;
      const int dx = SMOOTH(patch[top][left + 2], patch[top + 1][left + 2], patch[top + 2][left + 2]) -
                     SMOOTH(patch[top][left], patch[top + 1][left], patch[top + 2][left]);
      const int dy = SMOOTH(patch[top + 2][left], patch[top + 2][left + 1], patch[top + 2][left + 2]) -
                     SMOOTH(patch[top][left], patch[top][left + 1], patch[top][left + 2]);
      xx += dx * dx;
      xy += dx * dy;
      yy += dy * dy;
    }
    out[(uint)y * pitch + x + c] = RESPONSE((float)xx, (float)xy, (float)yy);
    NEXT_PIXEL;
  }
}

#if TUNED
#include "pixels.h"

INLINE void respond(IMAGE_PARAMETERS, OUT(float) out, const int pixels, const int rows) {
  const int x = GLOBAL_X * pixels, y = GLOBAL_Y * rows;
  if (x >= width || y >= height) return;
  const Strip strip = strip_at(x, width, pixels);
  Real grey[3][MOST_REALS], sums[3][3][REALS(8)];  // rings of rows; `sums` has xx, xy and yy
  FOR(r, rows + 4) {
    load_reals(grey[r % 3], ROW(y + r - 2), &strip, pixels, 2);
    if (r < 2) continue;
    Real smooth[MOST_REALS], rise[MOST_REALS], dx[MOST_REALS], dy[MOST_REALS], response[REALS(8)];
    FOR(i, REALS(pixels) + 4) {
      smooth[i] = grey[(r - 2) % 3][i] + 2.0f * grey[(r - 1) % 3][i] + grey[r % 3][i];
      rise[i] = grey[r % 3][i] - grey[(r - 2) % 3][i];
    }
    FOR(i, REALS(pixels) + 2) {
      dx[i] = smooth[i + 2] - smooth[i];
      dy[i] = rise[i] + 2.0f * rise[i + 1] + rise[i + 2];
    }
#define ACROSS(a, b) (a[c] * b[c] + a[c + 1] * b[c + 1] + a[c + 2] * b[c + 2])
#define DOWN(which) (sums[0][which][c] + sums[1][which][c] + sums[2][which][c])
    FOR(c, REALS(pixels)) {
      sums[r % 3][0][c] = ACROSS(dx, dx);
      sums[r % 3][1][c] = ACROSS(dx, dy);
      sums[r % 3][2][c] = ACROSS(dy, dy);
      if (r < 4) continue;
      const Real xx = DOWN(0), xy = DOWN(1), yy = DOWN(2);
      response[c] = RESPONSE(xx, xy, yy);
    }
    if (r >= 4) store_floats(out + ((uint)(y + r - 4) * pitch + x), response, pixels);
  }
}

#define SHAPE(pixels, rows)                                               \
  KERNEL void shape_##pixels##_##rows(IMAGE_PARAMETERS, OUT(float) out) { \
    respond(IMAGE_ARGUMENTS, out, pixels, rows);                          \
  }

#if WIDE_VECTORS
SHAPE(16, 8)
#else
SHAPE(4, 8)
SHAPE(4, 4)
#endif
#endif
