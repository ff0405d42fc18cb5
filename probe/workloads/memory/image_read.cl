// Each item sums the channels of `rows` texels, one below the other.

SAMPLER;

#define SHAPE(unused, rows)                                                                 \
  KERNEL void shape_1_##rows(TEXTURE texels, OUT(uint) sums, uint width, uint items_down) { \
    const uint x = GLOBAL_X, y = GLOBAL_Y;                                                  \
    if (x >= width || y >= items_down) return;                                              \
    VECTOR(uint, 4) sum = (VECTOR(uint, 4))0u;                                              \
    FOR(i, rows) sum = sum + read_texel(texels, x, y * rows + i);                           \
    uint total = 0;                                                                         \
    FOR(i, 4) total += LANE(uint, sum, i);                                                  \
    sums[y * width + x] = total;                                                            \
  }

SHAPE(1, 8)
SHAPE(1, 16)
