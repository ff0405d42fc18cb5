// Independent chains of multiply-adds. The including file defines NUMBERS(lanes) and STEP(x, a, b).
//
// Every element is one chain: out[i] is in[i] after `rounds` times 32 pairs of steps. An item runs `chains`
// vectors side by side, to hide the latency of each.

#define SHAPE(lanes, chains)                                                                  \
  KERNEL void shape_##lanes##_##chains(IN(NUMBERS(lanes)) in, OUT(NUMBERS(lanes)) out,        \
                                       IN(NUMBERS(lanes)) operands, uint items, int rounds) { \
    const uint item = ITEM;                                                                   \
    if (item >= items) return;                                                                \
    NUMBERS(lanes) operand[4], x[chains];                                                     \
    FOR(i, 4) operand[i] = operands[i * (16 / lanes)];                                        \
    FOR(c, chains) x[c] = in[c * items + item];                                               \
    ROLLED for (int pass = 0; pass < rounds * (32 / PAIRS_UNROLLED); ++pass) {                \
      FOR(pair, PAIRS_UNROLLED) {                                                             \
        FOR(c, chains) x[c] = STEP(x[c], operand[0], operand[1]);                             \
        FOR(c, chains) x[c] = STEP(x[c], operand[2], operand[3]);                             \
      }                                                                                       \
    }                                                                                         \
    FOR(c, chains) out[c * items + item] = x[c];                                              \
  }

// A CPU runs the loop's own instructions beside the arithmetic; a GPU pays for each.
#define PAIRS_UNROLLED (IS_CPU ? 2 : 32)
