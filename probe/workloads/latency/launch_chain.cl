// Trains a vector quantiser: each sample pulls the nearest of eight two-dimensional codes a quarter of the
// way towards it. Every step depends on the one before.

#define SHAPE(x, y)                                                              \
  KERNEL void shape_1_1(IN(int) samples, OUT(int) codes, int first, int count) { \
    train(samples, codes, first, count);                                         \
  }

INLINE void train(IN(int) samples, OUT(int) codes, int first, int count) {
  for (int step = first; step < first + count; ++step) {
    const int x = samples[2 * step], y = samples[2 * step + 1];
    int best = 0x7FFFFFFF;
    FOR(code, 8) {
      const int dx = x - codes[2 * code], dy = y - codes[2 * code + 1];
      best = min(best, (dx * dx + dy * dy) * 8 + code);
    }
    GLOBAL int* nearest = codes + 2 * (best & 7);
    nearest[0] = (3 * nearest[0] + x) >> 2;
    nearest[1] = (3 * nearest[1] + y) >> 2;
  }
}

SHAPE(1, 1)
