// Pixels in 32-bit registers, for GPUs with scalar lanes. A Pack or Sum holds two pixels, half a strip
// apart, so that moving one column to the right is taking the next register.

typedef uint Pack;  // each pixel fills both bytes of its half
typedef uint Sum;
typedef float Real;
#define PACKS(pixels) ((pixels) / 2)
#define REALS(pixels) (pixels)

#define lesser min_halves
#define greater max_halves
#define widen(pack) ((pack) & 0x00FF00FFu)
#define sum_of(value) ((value) * 0x00010001u)
#define high_bytes(sum) (sum)  // store_packs takes the high bytes anyway

// Where an item's words lie in any row, and which of their bytes are inside the image.
typedef struct {
  uint own, left, right;
  uint left_choice, last_choice;
  uint inside[5];
} Strip;

INLINE Strip strip_at(int x, int width, const int pixels) {
  Strip strip;
  strip.own = x;
  strip.left = max(x - 4, 0);
  strip.right = min(x + pixels, (width - 1) & ~3);  // at the border, the word with the last pixel
  strip.left_choice = x == 0 ? 0x0000 : 0x3210;
  strip.last_choice = ((width - 1) & 3) * 0x1111;
  FOR(i, pixels / 4 + 1) {
    const int count = clamp(width - x - 4 * i, 0, 4);
    strip.inside[i] = count == 4 ? ~0u : (1u << (8 * count)) - 1;
  }
  return strip;
}

#define COPY_WORDS(lanes, to, from)                                          \
  {                                                                          \
    VECTOR(uint, lanes) vector = *(const GLOBAL VECTOR(uint, lanes)*)(from); \
    FOR(i, lanes) (to)[i] = LANE(uint, vector, i);                           \
  }

// The strip's words, with one more on either side.
INLINE void load_words(uint* words, IN(uchar) row, const Strip* strip, const int pixels) {
  if (pixels == 16) COPY_WORDS(4, words + 1, row + strip->own)
  if (pixels == 8) COPY_WORDS(2, words + 1, row + strip->own)
  if (pixels == 4) COPY_WORDS(1, words + 1, row + strip->own)
  const uint right = *(const GLOBAL uint*)(row + strip->right);
  const uint last = permute(right, 0, strip->last_choice);
  words[0] = permute(*(const GLOBAL uint*)(row + strip->left), 0, strip->left_choice);
  words[pixels / 4 + 1] = right;
  FOR(i, pixels / 4 + 1) words[i + 1] = (words[i + 1] & strip->inside[i]) | (last & ~strip->inside[i]);
}

#define STORE_WORDS(lanes, to, from)                 \
  {                                                  \
    VECTOR(uint, lanes) vector;                      \
    FOR(i, lanes) LANE(uint, vector, i) = (from)[i]; \
    *(GLOBAL VECTOR(uint, lanes)*)(to) = vector;     \
  }

INLINE void store_words(GLOBAL uchar* to, const uint* words, const int pixels) {
  if (pixels == 16) STORE_WORDS(4, to, words)
  if (pixels == 8) STORE_WORDS(2, to, words)
  if (pixels == 4) STORE_WORDS(1, to, words)
}

INLINE void load_packs(Pack* packs, IN(uchar) row, const Strip* strip, const int pixels, const int radius) {
  uint words[6];
  load_words(words, row, strip, pixels);
  FOR(i, PACKS(pixels) + 2 * radius) {
    const int low = 4 + i - radius, high = low + pixels / 2;
    packs[i] = permute(words[low / 4], words[high / 4], 0x4400 + (high % 4) * 0x1100 + (low % 4) * 0x11);
  }
}

INLINE void store_packs(GLOBAL uchar* to, const Pack* packs, const int pixels) {
  uint words[4];
  if (pixels == 4) words[0] = permute(packs[0], packs[1], 0x7351);
  FOR(i, pixels / 8) {
    const uint first = permute(packs[4 * i], packs[4 * i + 1], 0x7351);
    const uint second = permute(packs[4 * i + 2], packs[4 * i + 3], 0x7351);
    words[i] = permute(first, second, 0x5410);
    words[i + pixels / 8] = permute(first, second, 0x7632);
  }
  store_words(to, words, pixels);
}

INLINE void load_reals(Real* reals, IN(uchar) row, const Strip* strip, const int pixels, const int radius) {
  uint words[6];
  load_words(words, row, strip, pixels);
  FOR(i, pixels + 2 * radius) {
    // The byte as the mantissa of 2^23: conversions run on a narrow unit.
    const int byte = 4 + i - radius;
    reals[i] = as_float(permute(words[byte / 4], 0x4B000000u, 0x7440 + byte % 4)) - 8388608.0f;
  }
}

// Rounds to the nearest grey level.
INLINE void store_reals(GLOBAL uchar* to, const Real* reals, const int pixels) {
  uint words[4];
  FOR(i, pixels / 4) {
    words[i] = permute(permute(to_byte(reals[4 * i]), to_byte(reals[4 * i + 1]), 0x40),
                       permute(to_byte(reals[4 * i + 2]), to_byte(reals[4 * i + 3]), 0x40), 0x5410);
  }
  store_words(to, words, pixels);
}

INLINE void store_floats(GLOBAL float* to, const Real* reals, const int pixels) {
  FOR(i, pixels / 4) {
    VECTOR(float, 4) vector;
    FOR(lane, 4) LANE(float, vector, lane) = reals[4 * i + lane];
    ((GLOBAL VECTOR(float, 4)*)to)[i] = vector;
  }
}
