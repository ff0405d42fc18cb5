// Every OpenCL call that the probe knows, handed on to PoCL as it is. The other files replace some.
#include <cstdint>

#include "probe/backends/opencl/api.hpp"
#include "tests/fakes/pocl.hpp"

// Each argument and result is one word, and no call has more than ten.
using Word = std::uintptr_t;
using AnyCall = Word(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

#define HAND_ON(name)                                                                                       \
  [[gnu::weak]] AnyCall hand_on_##name asm(#name);                                                          \
  Word hand_on_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j) {     \
    return reinterpret_cast<AnyCall*>(reinterpret_cast<void (*)()>(fake::pocl().name))(a, b, c, d, e, f, g, \
                                                                                       h, i, j);            \
  }
GPUCENSUS_OPENCL_FUNCTIONS(HAND_ON)
GPUCENSUS_OPENCL_1_2_FUNCTIONS(HAND_ON)
