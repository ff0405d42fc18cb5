// FAST corners in two launches: every pixel's strength, without a branch; then the list of those that pass
// the threshold and beat their eight neighbours.
#define RADIUS 3
#include "image.h"

#define THRESHOLD 20

// Place i of the circle, counted from the window's corner: 3, 4, 5, 6, 6, 6, 5, 4, 3, 2, 1, 0, 0, 0, 1, 2.
#define CIRCLE_X(i) ((((i) < 8 ? 0x45666543u : 0x21000123u) >> (4 * ((i) % 8))) & 15)
#define CIRCLE_Y(i) CIRCLE_X(((i) + 12) % 16)

// A pixel's strength is the most by which nine adjoining pixels of its circle are all brighter, or all
// darker.
KERNEL void shape_4_1(IMAGE_PARAMETERS, OUT(uchar) out) {
  READ_PATCH
  uint word = 0;
  FOR_PIXELS(c) {
    uint circle[16];
    FOR(i, 16) circle[i] = patch[CIRCLE_Y(i)][CIRCLE_X(i)];
    const uint centre = patch[3][3];
    uint brighter = centre, darker = centre;
    ROLLED for (int turn = 0; turn < 16; ++turn) {
      const uint first = circle[0];
      uint least = first, most = first;
      FOR(i, 8) {
        least = min(least, circle[i + 1]);
        most = max(most, circle[i + 1]);
      }
      brighter = max(brighter, least);
      darker = min(darker, most);
      FOR(i, 15) circle[i] = circle[i + 1];
      circle[15] = first;
    }
    word |= max(brighter - centre, centre - darker) << (8 * c);
    NEXT_PIXEL;
  }
  WRITE_PIXELS(word);
}

#if TUNED
#include "pixels.h"

INLINE Pack strength(const Pack* circle, Pack centre) {
  Pack low[16], high[16], brighter = centre, darker = centre;
  FOR(i, 16) {
    low[i] = lesser3(circle[i], circle[(i + 1) % 16], circle[(i + 2) % 16]);
    high[i] = greater3(circle[i], circle[(i + 1) % 16], circle[(i + 2) % 16]);
  }
  FOR(i, 16) {
    brighter = greater(brighter, lesser3(low[i], low[(i + 3) % 16], low[(i + 6) % 16]));
    darker = lesser(darker, greater3(high[i], high[(i + 3) % 16], high[(i + 6) % 16]));
  }
  return greater(brighter - centre, centre - darker);
}

INLINE void filter(IMAGE_PARAMETERS, OUT(uchar) out, const int pixels, const int rows) {
  const int x = GLOBAL_X * pixels, y = GLOBAL_Y * rows;
  if (x >= width || y >= height) return;
  const Strip strip = strip_at(x, width, pixels);
  Pack window[7][MOST_PACKS];
  FOR(r, 6) load_packs(window[r + 1], ROW(y + r - 3), &strip, pixels, 3);
  ROLLED for (int r = 0; r < rows; ++r) {
    FOR(line, 6) {
      FOR(i, PACKS(pixels) + 6) window[line][i] = window[line + 1][i];
    }
    load_packs(window[6], ROW(y + r + 3), &strip, pixels, 3);
    Pack strengths[PACKS(8)];
    FOR(c, PACKS(pixels)) {
      Pack circle[16];
      FOR(i, 16) circle[i] = window[CIRCLE_Y(i)][c + CIRCLE_X(i)];
      strengths[c] = strength(circle, window[3][c + 3]);
    }
    store_packs(out + (uint)(y + r) * pitch + x, strengths, pixels);
  }
}

#define SHAPE FILTER_SHAPE

#if WIDE_VECTORS
SHAPE(16, 16)
#else
SHAPE(8, 16)
SHAPE(4, 16)
#endif
#endif

KERNEL void clear(OUT(uint) count) {
  if (ITEM == 0) *count = 0;
}

// No corner lies where its circle would leave the image.
INLINE uint strength_at(IMAGE_PARAMETERS, int x, int y) {
  return x >= 3 && y >= 3 && x < width - 3 && y < height - 3 ? in[(uint)y * pitch + x] : 0;
}

// An item takes 16 by 2 pixels, and a group claims its part of the list in one step.
KERNEL void list(IMAGE_PARAMETERS, OUT(uint) corners, GLOBAL uint* count) {
  SHARED uint found, start;
  const int x = GLOBAL_X * 16, y = GLOBAL_Y * 2;
  const bool leads = LOCAL_X == 0 && LOCAL_Y == 0;
  if (leads) found = 0;
  BARRIER();
  uint strong = 0, kept = 0;  // one bit for each pixel
  if (x < width && y < height) {
    FOR(r, 2) {
      VECTOR(uint, 4) words = *(const GLOBAL VECTOR(uint, 4)*)(in + (uint)(y + r) * pitch + x);
      FOR(i, 4) {
        // Sets the top bit of each byte above the threshold, and gathers those four bits.
        const uint word = LANE(uint, words, i);
        const uint tops = (((word & 0x7F7F7F7Fu) + (127 - THRESHOLD) * 0x01010101u) | word) & 0x80808080u;
        strong |= (tops * 0x00204081u) >> 28 << (16 * r + 4 * i);
      }
    }
  }
  while (strong != 0) {
    const int bit = 31 - clz(strong), column = x + bit % 16, row = y + bit / 16;
    strong ^= 1u << bit;
    uint rival = THRESHOLD;
    FOR(i, 9) {
      if (i != 4) rival = max(rival, strength_at(IMAGE_ARGUMENTS, column + i % 3 - 1, row + i / 3 - 1));
    }
    if (strength_at(IMAGE_ARGUMENTS, column, row) > rival) kept |= 1u << bit;
  }
  uint place = kept != 0 ? atomic_add(&found, (uint)popcount(kept)) : 0;
  BARRIER();
  if (leads) start = found != 0 ? atomic_add(count, found) : 0;
  BARRIER();
  // The bound is for a driver that dropped part of an earlier launch: it is to be wrong, not to fault.
  while (kept != 0 && start + place < ((uint)width * height + 3) / 4) {
    const int bit = 31 - clz(kept);
    kept ^= 1u << bit;
    corners[start + place++] = (y + bit / 16) << 16 | (x + bit % 16);
  }
}
