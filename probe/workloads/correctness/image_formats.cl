// Writes an image from an array of colours, and samples it into two others. A colour is four floats.
#include "cuda_builtins.h"

COLOUR_SAMPLERS;

KERNEL void paint(WRITABLE_IMAGE image, IN(float) colours, uint width, uint count, uint channel_bytes,
                  uint channels) {
  const uint i = ITEM;
  if (i >= count) return;
  write_colour(image, (int)(i % width), (int)(i / width), vload4(i, colours), channel_bytes, channels);
}

// The items cover the image and a border of one texel around it. `width` includes that border.
KERNEL void sample_twice(TEXTURE for_nearest, TEXTURE for_linear, OUT(float) nearest_colours,
                         OUT(float) linear_colours, uint width, uint count, float offset_x, float offset_y) {
  const uint i = ITEM;
  if (i >= count) return;
  const int x = (int)(i % width) - 1, y = (int)(i / width) - 1;
  vstore4(read_nearest(for_nearest, x, y), i, nearest_colours);
  vstore4(read_linear(for_linear, x + 0.5f + offset_x, y + 0.5f + offset_y), i, linear_colours);
}
