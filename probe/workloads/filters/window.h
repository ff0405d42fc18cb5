// A filter whose square window is taken in two steps: across each row, then down the rows' digests.
// An item walks down its strip, so each digest is made once and used by every window that covers it.
//
// The including file defines the type Digest, and
//   Digest across(const Pack* row)      of 2 * RADIUS + 1 neighbours
//   Pack down(const Digest* rows)       of as many rows

INLINE void filter(IMAGE_PARAMETERS, OUT(uchar) out, const int pixels, const int rows) {
  const int x = GLOBAL_X * pixels, y = GLOBAL_Y * rows;
  if (x >= width || y >= height) return;
  const Strip strip = strip_at(x, width, pixels);
  Digest window[PACKS(16)][SIDE];
  FOR(r, rows + SIDE - 1) {
    Pack packs[MOST_PACKS];
    load_packs(packs, ROW(y + r - RADIUS), &strip, pixels, RADIUS);
    FOR(c, PACKS(pixels)) window[c][min(r, SIDE - 1)] = across(packs + c);
    if (r < SIDE - 1) continue;
    FOR(c, PACKS(pixels)) {
      packs[c] = down(window[c]);
      FOR(i, SIDE - 1) window[c][i] = window[c][i + 1];
    }
    store_packs(out + (uint)(y + r - (SIDE - 1)) * pitch + x, packs, pixels);
  }
}

#define SHAPE FILTER_SHAPE
