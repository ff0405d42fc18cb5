// Chains in which a word's bytes are multiplied by an operand's, and the products added to the word.
// A CPU's tuned shape shifts whole vectors. The host defines BY_INSTRUCTION to try a GPU's shape there as
// well.
#define NEEDS_NEWEST_OPENCL_C

#if IS_CPU && TUNED && !BY_INSTRUCTION
#define NUMBERS(lanes) VECTOR(uint, lanes)
#define STEP(x, a, b) DOT_BYTES(x, a, x)
#else
#define NUMBERS(lanes) uint
#define STEP(x, a, b) dot_bytes(x, a, x)
// The name of this entry point tells the host which instruction the compiler took.
#ifdef DOT_INSTRUCTION_MARK
KERNEL void DOT_INSTRUCTION_MARK(OUT(uint) unused) {}
#endif
#endif

#if BY_INSTRUCTION
#undef KERNEL
#define KERNEL __kernel  // with no hint of vectors, so that the compiler vectorises across items
#endif
#include "chains.h"

SHAPE(1, 1)
#if IS_CPU && !BY_INSTRUCTION
SHAPE(16, 4)
#elif !IS_CPU || defined(DOT_INSTRUCTION_MARK)
SHAPE(1, 8)
#endif
