// For each corner: the direction of its patch's centre of brightness, to the nearest of 32, and then 256
// comparisons of two pixels from the pattern for that direction. `lanes` items share one corner.

#define REACH 15
#define DIRECTIONS 32
#define MOST_GROUP 128

#define PARAMETERS                                                                                 \
  IN(uchar) in, int width, int height, uint pitch, IN(uint) corners, uint count, IN(uint) pattern, \
      TABLE(int) directions, OUT(uchar) descriptors
#define PIXEL(dx, dy) in[(uint)clamp(y + (dy), 0, height - 1) * pitch + clamp(x + (dx), 0, width - 1)]
#define OFFSET(word, index) ((int)((word) << (24 - 8 * (index))) >> 24)

INLINE void describe(PARAMETERS, LOCAL int* parts, const int lanes) {
  const uint corner = ITEM / lanes, lane = LOCAL_X % lanes;
  const uint place = corners[min(corner, count - 1)];
  const int x = place & 0xFFFF, y = place >> 16;

  int across = 0, down = 0;
  for (int dx = lane - REACH; dx <= REACH; dx += lanes) {
    int column = 0;
    FOR(row, 2 * REACH + 1) {
      const int dy = row - REACH;
      const int grey = dx * dx + dy * dy <= REACH * REACH ? PIXEL(dx, dy) : 0;
      column += grey;
      down += dy * grey;
    }
    across += dx * column;
  }
  if (lanes > 1) {
    parts[2 * LOCAL_X] = across;
    parts[2 * LOCAL_X + 1] = down;
    BARRIER();
    across = down = 0;
    FOR(i, lanes) {
      across += parts[2 * (LOCAL_X - lane + i)];
      down += parts[2 * (LOCAL_X - lane + i) + 1];
    }
  }
  if (corner >= count) return;

  int direction = 0, best = -1;
  FOR(i, DIRECTIONS) {
    const int along = across * directions[2 * i] + down * directions[2 * i + 1];
    direction = along > best ? i : direction;
    best = max(best, along);
  }
  for (uint byte = lane; byte < 32; byte += lanes) {
    uint bits = 0;
    FOR(bit, 8) {
      const uint pair = pattern[direction * 256 + byte * 8 + bit];
      bits |= (PIXEL(OFFSET(pair, 0), OFFSET(pair, 1)) < PIXEL(OFFSET(pair, 2), OFFSET(pair, 3)) ? 1u : 0u)
              << bit;
    }
    descriptors[corner * 32 + byte] = (uchar)bits;
  }
}

#define SHAPE(lanes, unused)                                                                            \
  KERNEL void shape_##lanes##_1(PARAMETERS) {                                                           \
    SHARED int parts[2 * MOST_GROUP];                                                                   \
    describe(in, width, height, pitch, corners, count, pattern, directions, descriptors, parts, lanes); \
  }

SHAPE(1, 1)
#if !IS_CPU
SHAPE(8, 1)
SHAPE(32, 1)
#endif
