// Loads halves and stores floats as halves, in each form. `count` items give `count` results in every form,
// and the forms' results follow each other.
#include "cuda_builtins.h"

KERNEL void convert_halves(IN(half) halves, OUT(float) loaded, IN(float) floats, OUT(half) stored,
                           uint count) {
  const uint i = ITEM;
  if (i >= count) return;
  loaded[i] = vload_half(i, halves);
  vstore_half(floats[i], i, stored);
  vstore_half_rte(floats[i], 2 * count + i, stored);
  vstore_half_rtz(floats[i], 3 * count + i, stored);
  if (i >= count / 4) return;
  vstore4(vload_half4(i, halves), count / 4 + i, loaded);
  vstore_half4(vload4(i, floats), count / 4 + i, stored);
}
