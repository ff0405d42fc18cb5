// Counts the 256 grey levels. The image is taken as one run of 16-byte chunks, and the bytes between its
// rows are then taken off again. A shape is the copies of the bins that a group keeps, and the groups to
// launch for each compute unit.

typedef VECTOR(uint, 4) Chunk;
#define PARAMETERS IN(uchar) in, uint width, uint height, uint pitch, GLOBAL uint *bins

KERNEL void clear(OUT(uint) bins) {
  if (ITEM < 256) bins[ITEM] = 0;
}

// With a copy for each memory bank, items never collide, whatever the picture.
INLINE void count(PARAMETERS, LOCAL uint* counts, const uint copies) {
  for (uint i = LOCAL_X; i < 256 * copies; i += GROUP_WIDTH) counts[i] = 0;
  BARRIER();
  LOCAL uint* own = counts + LOCAL_X % copies;
  const uint items = GROUPS * GROUP_WIDTH, chunks = pitch / 16 * height;
  for (uint first = ITEM; first < chunks; first += 2 * items) {
    Chunk chunk[2];
    FOR(i, 2) chunk[i] = ((const GLOBAL Chunk*)in)[min(first + i * items, chunks - 1)];
    FOR(i, 2) {
      if (first + i * items >= chunks) break;
      FOR(byte, 16) atomic_add(own + BYTE(LANE(uint, chunk[i], byte / 4), byte % 4) * copies, 1u);
    }
  }
  for (uint y = ITEM; y < height; y += items) {
    for (uint x = width; x < pitch; ++x) atomic_add(own + in[y * pitch + x] * copies, ~0u);
  }
  BARRIER();
  for (uint bin = LOCAL_X; bin < 256; bin += GROUP_WIDTH) {
    uint sum = 0;
    FOR(i, (int)copies) sum += counts[bin * copies + (bin + i) % copies];
    if (sum != 0) atomic_add(bins + bin, sum);
  }
}

#define SHAPE(copies, groups)                              \
  KERNEL void shape_##copies##_##groups(PARAMETERS) {      \
    SHARED uint counts[256 * copies];                      \
    count(in, width, height, pitch, bins, counts, copies); \
  }

SHAPE(1, 8)

#if IS_CPU
#undef SHAPE

// A group is one item with a stretch of its own. Four copies keep equal neighbours from waiting on each
// other.
#define SHAPE(copies, groups)                                                                    \
  KERNEL void shape_##copies##_##groups(PARAMETERS) {                                            \
    uint counts[copies][256];                                                                    \
    for (int i = 0; i < copies * 256; ++i) counts[i / 256][i % 256] = 0;                         \
    const uint share = (height + GROUPS - 1) / GROUPS, first = min(GROUP * share, height),       \
               end = min(first + share, height);                                                 \
    for (uint i = first * (pitch / 4); i < end * (pitch / 4); ++i) {                             \
      const uint word = ((const GLOBAL uint*)in)[i];                                             \
      FOR(byte, 4) counts[byte][BYTE(word, byte)] += 1;                                          \
    }                                                                                            \
    for (uint y = first; y < end; ++y) {                                                         \
      for (uint x = width; x < pitch; ++x) counts[0][in[y * pitch + x]] -= 1;                    \
    }                                                                                            \
    for (int bin = 0; bin < 256; ++bin)                                                          \
      atomic_add(bins + bin, counts[0][bin] + counts[1][bin] + counts[2][bin] + counts[3][bin]); \
  }

SHAPE(4, 4)

#else
#if LOCAL_BYTES > 32768
SHAPE(32, 4)
#endif
#if LOCAL_BYTES > 8192
SHAPE(8, 8)
#endif
#endif
