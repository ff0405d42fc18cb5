// The largest difference between two images, and the sum of the squared differences in 64 bits.
// totals: the largest, then the sum's low and high words.
#include "image.h"

KERNEL void clear(OUT(uint) totals) {
  if (ITEM == 0) totals[0] = totals[1] = totals[2] = 0;
}

INLINE void add_to_sum(GLOBAL uint* totals, uint low, uint high) {
  high += atomic_add(totals + 1, low) + low < low ? 1 : 0;
  if (high != 0) atomic_add(totals + 2, high);
}

// A group gathers its items' findings in three words on chip, and its first item adds those to the totals.
#define LEADS (LOCAL_X == 0 && LOCAL_Y == 0)

INLINE void clear_parts(LOCAL uint* parts) {
  if (LEADS) parts[0] = parts[1] = parts[2] = 0;
  BARRIER();
}

INLINE void add_to_parts(LOCAL uint* parts, uint largest, uint squares) {
  atomic_max(parts, largest);
  atomic_add(parts + 1, squares & 0xFFFF);  // in halves, which a group cannot overflow
  atomic_add(parts + 2, squares >> 16);
}

INLINE void add_to_totals(GLOBAL uint* totals, LOCAL uint* parts) {
  BARRIER();
  if (!LEADS) return;
  const uint low = parts[1] + (parts[2] << 16);
  atomic_max(totals, parts[0]);
  add_to_sum(totals, low, (parts[2] >> 16) + (low < parts[1] ? 1 : 0));
}

KERNEL void shape_4_16(IMAGE_PARAMETERS, IN(uchar) other, GLOBAL uint* totals) {
  SHARED uint parts[3];
  clear_parts(parts);
  const int x = GLOBAL_X * 4, top = GLOBAL_Y * 16;
  uint largest = 0, squares = 0;
  for (int y = top; x < width && y < min(top + 16, height); ++y) {
    const uint at = (uint)y * pitch + x;
    const uint left = *(const GLOBAL uint*)(in + at), right = *(const GLOBAL uint*)(other + at);
    FOR(c, 4) {
      const uint a = BYTE(left, c), b = BYTE(right, c), apart = x + c < width ? max(a, b) - min(a, b) : 0;
      largest = max(largest, apart);
      squares += apart * apart;
    }
  }
  add_to_parts(parts, largest, squares);
  add_to_totals(totals, parts);
}

#if TUNED
#include "pixels.h"

// The differences that an item has seen in its strip of 16 columns. Those outside the image do not count.
#if WIDE_VECTORS
typedef struct {
  uchar16 largest;
  uint16 squares;
} Differences;

INLINE void add_differences(Differences* seen, IN(uchar) a, IN(uchar) b, const Strip* strip, bool counts) {
  const Pack left = *(const GLOBAL Pack*)a, right = *(const GLOBAL Pack*)b;
  const Pack apart =
      (max(left, right) - min(left, right)) & as_uchar16(strip->inside) & (Pack)(counts ? 255 : 0);
  seen->largest = max(seen->largest, apart);
  seen->squares += convert_uint16(widen(apart) * widen(apart));
}

#define LANES 16
#define LARGEST(seen, i) LANE(uchar, seen.largest, i)
#else
typedef struct {
  uint largest[2];  // in the high byte of each half
  uint squares;
} Differences;

INLINE void add_differences(Differences* seen, IN(uchar) a, IN(uchar) b, const Strip* strip, bool counts) {
  uint left[4], right[4];
  COPY_WORDS(4, left, a)
  COPY_WORDS(4, right, b)
  FOR(i, 4) {
    const uint apart = byte_distances(left[i], right[i]) & strip->inside[i] & (counts ? ~0u : 0u);
    seen->largest[0] = max_halves(seen->largest[0], apart);
    seen->largest[1] = max_halves(seen->largest[1], apart << 8);
    seen->squares = dot_bytes(apart, apart, seen->squares);
  }
}

#define LANES 1
#define LARGEST(seen, i) BYTE(seen.largest[(i) / 2 % 2], (i) % 2 * 2 + 1)
#endif

INLINE void compare(IMAGE_PARAMETERS, IN(uchar) other, GLOBAL uint* totals, LOCAL uint* parts,
                    const int rows) {
  clear_parts(parts);
  const int x = GLOBAL_X * 16, y = GLOBAL_Y * rows;
  if (x < width && y < height) {
    const Strip strip = strip_at(x, width, 16);
    Differences seen = {0};
    FOR(r, rows) {
      const uint at = (uint)min(y + r, height - 1) * pitch + x;
      add_differences(&seen, in + at, other + at, &strip, y + r < height);
    }
    uint largest = 0, squares = 0;
    FOR(i, 16) largest = max(largest, (uint)LARGEST(seen, i));
    FOR(i, LANES) squares += LANE(uint, seen.squares, i);
    add_to_parts(parts, largest, squares);
  }
  add_to_totals(totals, parts);
}

#define SHAPE(pixels, rows)                                                             \
  KERNEL void shape_16_##rows(IMAGE_PARAMETERS, IN(uchar) other, GLOBAL uint* totals) { \
    SHARED uint parts[3];                                                               \
    compare(IMAGE_ARGUMENTS, other, totals, parts, rows);                               \
  }

SHAPE(16, 8)
SHAPE(16, 16)
#endif
