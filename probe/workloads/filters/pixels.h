// For tuned shapes: rows of pixels as the values that a device works on best.
//
// An item owns a strip of `pixels` columns. A load gives an array in which element i + 1 holds the right-hand
// neighbours of element i, with `radius` more elements on either side; borders are replicated. There are
//   Pack   pixels to compare: PACKS(pixels) elements
//   Sum    16-bit sums of pixels: as many
//   Real   pixels as floats: REALS(pixels) elements
// The including file has included image.h.

#define MOST_RADIUS 4

#if WIDE_VECTORS
#include "pixels_as_vectors.h"
#else
#include "pixels_as_words.h"
#endif

#define MOST_PACKS (PACKS(16) + 2 * MOST_RADIUS)
#define MOST_REALS (REALS(16) + 2 * MOST_RADIUS)

#define lesser3(a, b, c) lesser(lesser(a, b), c)
#define greater3(a, b, c) greater(greater(a, b), c)

// The entry point of a file whose `filter` takes one image and gives one.
#define FILTER_SHAPE(pixels, rows)                                        \
  KERNEL void shape_##pixels##_##rows(IMAGE_PARAMETERS, OUT(uchar) out) { \
    filter(IMAGE_ARGUMENTS, out, pixels, rows);                           \
  }
