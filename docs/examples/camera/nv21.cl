// Converts a camera's NV21 frame to RGBA, with one item for each pixel.
#include "colour.h"

__kernel void to_rgba(__global const uchar* frame, __global uchar4* rgba, int width, int height) {
  const int x = get_global_id(0), row = get_global_id(1);
  const int chroma = (height + row / 2) * width + (x & ~1);
  const int y = frame[row * width + x], v = frame[chroma], u = frame[chroma + 1];
  rgba[row * width + x] = (uchar4)(RED(y, u, v), GREEN(y, u, v), BLUE(y, u, v), 255);
}
