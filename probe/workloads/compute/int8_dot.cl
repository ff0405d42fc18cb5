// Chains in which a word's bytes are multiplied by an operand's, and the products added to the word.

#if IS_CPU
#define NUMBERS(lanes) VECTOR(uint, lanes)
#define STEP(x, a, b) DOT_BYTES(x, a, x)
#else
#define NUMBERS(lanes) uint
#define STEP(x, a, b) dot_bytes(x, a, x)
#endif
#include "chains.h"

SHAPE(1, 1)
#if IS_CPU
SHAPE(16, 4)
#else
SHAPE(1, 8)
#endif
