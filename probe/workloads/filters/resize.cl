// Bilinear resampling in integers. For each column and row of the output, the host gives the first of its
// two sources times 4096, plus the second's share in 2048ths.

INLINE void resize(IN(uchar) in, uint pitch, int height, IN(uint) columns, IN(uint) lines, OUT(uchar) out,
                   uint out_pitch, uint out_height, const int pixels, const int rows) {
  const uint x = GLOBAL_X * pixels, y = GLOBAL_Y * rows;
  if (x >= out_pitch || y >= out_height) return;
  uint column[4];
  FOR(c, pixels) column[c] = columns[x + c];
  FOR(r, rows) {
    const uint line = lines[y + r], below = line & 4095;
    const uint upper = (line >> 12) * pitch, lower = upper + (height > 1 ? pitch : 0);
    uint word = 0;
    FOR(c, pixels) {
      const uint right = column[c] & 4095;
      const GLOBAL uchar* top = in + (upper + (column[c] >> 12));
      const GLOBAL uchar* bottom = in + (lower + (column[c] >> 12));
      const uint sum = (top[0] * (2048 - right) + top[1] * right) * (2048 - below) +
                       (bottom[0] * (2048 - right) + bottom[1] * right) * below;
      word |= ((sum + (1 << 21)) >> 22) << (8 * c);
    }
    GLOBAL uchar* to = out + ((y + r) * out_pitch + x);
    if (pixels == 4) *(GLOBAL uint*)to = word;
    if (pixels == 2) *(GLOBAL ushort*)to = (ushort)word;
  }
}

#define SHAPE(pixels, rows)                                                                              \
  KERNEL void shape_##pixels##_##rows(IN(uchar) in, uint pitch, int height, IN(uint) columns,            \
                                      IN(uint) lines, OUT(uchar) out, uint out_pitch, uint out_height) { \
    resize(in, pitch, height, columns, lines, out, out_pitch, out_height, pixels, rows);                 \
  }

SHAPE(4, 1)
SHAPE(4, 4)
#if !IS_CPU
SHAPE(4, 8)
SHAPE(2, 8)
#endif
