// Pixels in OpenCL's 16-lane vectors, for CPUs and for GPUs with vector lanes. A strip is one vector.

typedef uchar16 Pack;
typedef ushort16 Sum;
typedef float16 Real;
#define PACKS(pixels) 1
#define REALS(pixels) 1

#define lesser min
#define greater max
#define widen convert_ushort16
#define sum_of(value) ((Sum)(value))
#define high_bytes(sum) convert_uchar16((sum) >> (Sum)8)

typedef struct {
  int own, last;
  char16 inside;
} Strip;

INLINE Strip strip_at(int x, int width, const int pixels) {
  const char16 lanes = (char16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const Strip strip = {x, width - 1, lanes < (char16)((char)min(width - x, 16))};
  return strip;
}

INLINE void load_packs(Pack* packs, IN(uchar) row, const Strip* strip, const int pixels, const int radius) {
  const int x = strip->own;
  // Where the strip passes the border, the pixel to its right is the row's last.
  packs[radius] = select((Pack)row[min(x + 16, strip->last)], *(const GLOBAL Pack*)(row + x), strip->inside);
  FOR(i, radius) {
    packs[radius - i - 1] = packs[radius - i].s00123456789abcde;
    packs[radius - i - 1].s0 = row[max(x - i - 1, 0)];
    packs[radius + i + 1] = packs[radius + i].s123456789abcdeff;
    packs[radius + i + 1].sf = row[min(x + 16 + i, strip->last)];
  }
}

INLINE void store_packs(GLOBAL uchar* to, const Pack* packs, const int pixels) {
  *(GLOBAL Pack*)to = packs[0];
}

INLINE void load_reals(Real* reals, IN(uchar) row, const Strip* strip, const int pixels, const int radius) {
  Pack packs[1 + 2 * MOST_RADIUS];
  load_packs(packs, row, strip, pixels, radius);
  FOR(i, 1 + 2 * radius) reals[i] = convert_float16(packs[i]);
}

// Rounds to the nearest grey level. The conversions that round and saturate are slow on CPUs.
INLINE void store_reals(GLOBAL uchar* to, const Real* reals, const int pixels) {
  *(GLOBAL Pack*)to = convert_uchar16(clamp(convert_int16(reals[0] + 0.5f), (int16)0, (int16)255));
}

INLINE void store_floats(GLOBAL float* to, const Real* reals, const int pixels) {
  *(GLOBAL Real*)to = reals[0];
}
