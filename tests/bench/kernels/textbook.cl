// The filters as a textbook gives them: one pixel for each item, and a clamped read for each tap.
// They take the same arguments as ours, so that the same references check them.

#define PARAMETERS IN(uchar) in, int width, int height, uint pitch
#define AT(dx, dy) ((uint)in[clamp(y + (dy), 0, height - 1) * pitch + clamp(x + (dx), 0, width - 1)])
#define TAP(radius, i) AT((i) % (2 * (radius) + 1) - (radius), (i) / (2 * (radius) + 1) - (radius))
#define TAPS(radius) ((2 * (radius) + 1) * (2 * (radius) + 1))
#define EACH_PIXEL                      \
  const int x = GLOBAL_X, y = GLOBAL_Y; \
  if (x >= width || y >= height) return

#define MORPHOLOGY(name, radius, pick)                          \
  KERNEL void name(PARAMETERS, OUT(uchar) out) {                \
    EACH_PIXEL;                                                 \
    uint picked = AT(0, 0);                                     \
    FOR(i, TAPS(radius)) picked = pick(picked, TAP(radius, i)); \
    out[y * pitch + x] = picked;                                \
  }
MORPHOLOGY(erode3, 1, min)
MORPHOLOGY(erode5, 2, min)
MORPHOLOGY(dilate3, 1, max)

// A bubble sort without branches, which stops at the middle.
#define MEDIAN(name, radius)                                      \
  KERNEL void name(PARAMETERS, OUT(uchar) out) {                  \
    EACH_PIXEL;                                                   \
    uint values[TAPS(radius)];                                    \
    FOR(i, TAPS(radius)) values[i] = TAP(radius, i);              \
    ROLLED for (int pass = 0; pass <= TAPS(radius) / 2; ++pass) { \
      FOR(i, TAPS(radius)) {                                      \
        const int next = i + 1 < TAPS(radius) ? i + 1 : i;        \
        const uint low = min(values[i], values[next]);            \
        values[next] = max(values[i], values[next]);              \
        values[i] = low;                                          \
      }                                                           \
    }                                                             \
    out[y * pitch + x] = values[TAPS(radius) / 2];                \
  }
MEDIAN(median3, 1)
MEDIAN(median5, 2)

KERNEL void convolve5(PARAMETERS, OUT(uchar) out, TABLE(float) weights) {
  EACH_PIXEL;
  float sum = 0.5f;
  FOR(i, 25) sum += weights[i] * TAP(2, i);
  out[y * pitch + x] = clamp((int)sum, 0, 255);
}

KERNEL void gaussian5(PARAMETERS, OUT(uchar) out) {
  EACH_PIXEL;
  const uint weights[5] = {1, 4, 6, 4, 1};
  uint sum = 128;
  FOR(i, 25) sum += weights[i / 5] * weights[i % 5] * TAP(2, i);
  out[y * pitch + x] = sum >> 8;
}

KERNEL void bilateral5(PARAMETERS, OUT(uchar) out) {
  EACH_PIXEL;
  const float centre = AT(0, 0);
  float sum = 0, total = 0;
  FOR(i, 25) {
    const int dx = i % 5 - 2, dy = i / 5 - 2;
    const float grey = TAP(2, i);
    const float weight =
        native_exp((dx * dx + dy * dy) * -0.125f - (grey - centre) * (grey - centre) * (1 / 1800.0f));
    sum += weight * grey;
    total += weight;
  }
  out[y * pitch + x] = (uint)(sum / total + 0.5f);
}

// The tables are those of resize.cl.
KERNEL void resize(IN(uchar) in, uint pitch, int height, IN(uint) columns, IN(uint) lines, OUT(uchar) out,
                   uint out_pitch, uint out_height) {
  const uint x = GLOBAL_X, y = GLOBAL_Y;
  if (x >= out_pitch || y >= out_height) return;
  const uint column = columns[x], line = lines[y], at = (line >> 12) * pitch + (column >> 12);
  const float right = (column & 4095) * (1 / 2048.0f), below = (line & 4095) * (1 / 2048.0f);
  const float upper = mix((float)in[at], (float)in[at + 1], right);
  const float lower = mix((float)in[at + pitch], (float)in[at + pitch + 1], right);
  out[y * out_pitch + x] = (uint)(mix(upper, lower, below) + 0.5f);
}

KERNEL void clear(OUT(uint) bins) {
  if (ITEM < 256) bins[ITEM] = 0;
}

// Each group counts into bins of its own. The frame's rows have no padding.
KERNEL void histogram(PARAMETERS, GLOBAL uint* bins) {
  SHARED uint counts[256];
  for (uint i = LOCAL_X; i < 256; i += GROUP_WIDTH) counts[i] = 0;
  BARRIER();
  for (uint i = ITEM; i < pitch * height; i += GROUPS * GROUP_WIDTH) atomic_add(counts + in[i], 1u);
  BARRIER();
  for (uint i = LOCAL_X; i < 256; i += GROUP_WIDTH) atomic_add(bins + i, counts[i]);
}
