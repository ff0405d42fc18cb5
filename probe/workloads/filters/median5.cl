// The median of a 5x5 window.
#define RADIUS 2
#include "median.h"

#if TUNED
// The tuned shapes merge sorted rows. Two windows, one above the other, share four rows: only the six middle
// values of those twenty can be the median, and each window's fifth row decides which.
#include "pixels.h"

// Inserts a value into a sorted list.
INLINE void insert(Pack* sorted, const int count, Pack value) {
  FOR(i, count) {
    const Pack low = lesser(sorted[i], value);
    value = greater(sorted[i], value);
    sorted[i] = low;
  }
  sorted[count] = value;
}

// Sorts five neighbours. Two adjacent columns sort the same four first, which the compiler then does once.
INLINE void sort5(Pack* sorted, const Pack* row, const int column) {
  const Pack* four = row + (column | 1);
  sorted[0] = lesser3(four[0], four[1], four[2]);
  sorted[2] = greater3(four[0], four[1], four[2]);
  sorted[1] = four[0] + four[1] + four[2] - sorted[0] - sorted[2];
  insert(sorted, 3, four[3]);
  insert(sorted, 4, row[column + 4 * (column & 1)]);
}

// Batcher's odd-even merge of two sorted lists, as if each were padded to 2^levels values.
INLINE void merge(Pack* merged, const Pack* a, const Pack* b, const int count, const int levels) {
  FOR(i, count) {
    merged[i] = a[i];
    merged[count + i] = b[i];
  }
  FOR(level, levels + 1) {
    const int gap = 1 << (levels - level);
    FOR(i, 2 * count) {  // a bound that moved with the level would keep this loop from being unrolled
      if (i + gap >= 2 * count || (level > 0 && ((i + (1 << levels) - count) & gap) == 0)) continue;
      const Pack low = lesser(merged[i], merged[i + gap]);
      merged[i + gap] = greater(merged[i], merged[i + gap]);
      merged[i] = low;
    }
  }
}

INLINE Pack median(const Pack* twenty, const Pack* five) {
  Pack least = twenty[12];
  FOR(i, 5) least = lesser(least, greater(twenty[11 - i], five[i]));
  return least;
}

INLINE void filter(IMAGE_PARAMETERS, OUT(uchar) out, const int pixels, const int rows) {
  const int x = GLOBAL_X * pixels, y = GLOBAL_Y * rows;
  if (x >= width || y >= height) return;
  const Strip strip = strip_at(x, width, pixels);
  // For each column: the last six rows, sorted; and rows 1 and 2 of them, merged.
  Pack sorted[PACKS(8)][6][5], upper[PACKS(8)][10];
  FOR(step, rows / 2 + 2) {
    Pack first[MOST_PACKS], second[MOST_PACKS], top[PACKS(8)], bottom[PACKS(8)];
    load_packs(first, ROW(y + 2 * step - 2), &strip, pixels, 2);
    load_packs(second, ROW(y + 2 * step - 1), &strip, pixels, 2);
    FOR(c, PACKS(pixels)) {
      sort5(sorted[c][4], first, c);
      sort5(sorted[c][5], second, c);
      if (step >= 1) {
        Pack lower[10], twenty[20];
        merge(lower, sorted[c][3], sorted[c][4], 5, 3);
        if (step >= 2) {
          merge(twenty, upper[c], lower, 10, 4);
          top[c] = median(twenty, sorted[c][0]);
          bottom[c] = median(twenty, sorted[c][5]);
        }
        FOR(i, 10) upper[c][i] = lower[i];
      }
      FOR(i, 20) sorted[c][i / 5][i % 5] = sorted[c][i / 5 + 2][i % 5];
    }
    if (step < 2) continue;
    store_packs(out + (uint)(y + 2 * step - 4) * pitch + x, top, pixels);
    store_packs(out + (uint)(y + 2 * step - 3) * pitch + x, bottom, pixels);
  }
}

#define SHAPE FILTER_SHAPE

#if WIDE_VECTORS
SHAPE(16, 8)
#else
SHAPE(8, 8)
SHAPE(4, 8)
#endif
#endif
