// Converts a camera's NV21 frame to RGBA, with one thread for each pixel.
#include "colour.h"

__global__ void to_rgba(const unsigned char* frame, uchar4* rgba, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  const int chroma = (height + row / 2) * width + (x & ~1);
  const int y = frame[row * width + x], v = frame[chroma], u = frame[chroma + 1];
  rgba[row * width + x] = make_uchar4(RED(y, u, v), GREEN(y, u, v), BLUE(y, u, v), 255);
}
