// How kernels take an image, and how a plain shape reads it.
// Rows start at multiples of 16 bytes, and an output has room for all that whole items write.

#define IMAGE_PARAMETERS IN(uchar) in, int width, int height, uint pitch
#define IMAGE_ARGUMENTS in, width, height, pitch
#define ROW(y) (in + (uint)clamp((int)(y), 0, height - 1) * pitch)

// The side of a filter's window. The including file defines RADIUS, which is at most 4.
#define SIDE (2 * RADIUS + 1)

// A plain item gives four pixels side by side. READ_PATCH declares x and y, the place of the first, and
// `patch`, whose first SIDE columns are that pixel's window. NEXT_PIXEL slides the next pixel's window there.
//
// It reads whole words, since some drivers pay dearly for each read. It indexes `patch` only in loops that
// are short enough for any compiler to unroll, since the array would otherwise be kept in memory.
#define READ_PATCH                                                                                     \
  const int x = GLOBAL_X * 4, y = GLOBAL_Y;                                                            \
  if (x >= width || y >= height) return;                                                               \
  uint patch[SIDE][SIDE + 3];                                                                          \
  FOR(row, SIDE) {                                                                                     \
    uint words[3];                                                                                     \
    FOR(i, 3)                                                                                          \
      words[i] = ((const GLOBAL uint*)ROW(y + row - RADIUS))[clamp(x + 4 * i - 4, 0, width - 1) >> 2]; \
    FOR(i, SIDE + 3)                                                                                   \
      patch[row][i] = BYTE(words[(i + 4 - RADIUS) / 4], clamp(x + i - RADIUS, 0, width - 1) & 3);      \
  }

#define FOR_PIXELS(c) ROLLED for (int c = 0; c < 4; ++c)
#define NEXT_PIXEL \
  FOR(row, SIDE)   \
    FOR(i, SIDE + 2) patch[row][i] = patch[row][i + 1]
#define FOR_WINDOW(row, column) \
  FOR(row, SIDE)                \
    FOR(column, SIDE)

// Writes the item's four pixels, which are the bytes of `word`.
#define WRITE_PIXELS(word) *(GLOBAL uint*)(out + ((uint)y * pitch + x)) = (word)
