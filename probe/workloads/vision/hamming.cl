// For each query, the nearest candidate: distance * 2^20 + index, so that the least value is the match.
// An item keeps `held` times WORD_LANES queries in registers and streams the candidates past them.

#define PARAMETERS \
  IN(uint) queries, uint count, IN(VECTOR(uint, 4)) candidates, uint candidate_count, OUT(uint) matches

// Bit counters are few, so carry-save adders first fold eight words into four.
#define CARRY(a, b, c) (((a) & (b)) | ((c) & ((a) | (b))))

INLINE Words bits_apart(const Words* query, const uint* candidate) {
  Words x[8];
  FOR(i, 8) x[i] = query[i] ^ candidate[i];
  const Words low = x[0] ^ x[1] ^ x[2], high = x[3] ^ x[4] ^ x[5];
  const Words a = CARRY(x[0], x[1], x[2]), b = CARRY(x[3], x[4], x[5]), c = CARRY(low, high, x[6]);
  const Words ones = low ^ high ^ x[6], twos = a ^ b ^ c, fours = CARRY(a, b, c);
  return popcount(ones) + popcount(x[7]) + 2u * popcount(twos) + 4u * popcount(fours);
}

INLINE void match(PARAMETERS, const int held) {
  const uint first = ITEM * held * WORD_LANES;
  if (first >= count) return;
  Words query[2][8], best[2];
  FOR(q, held) {
    best[q] = (Words)~0u;
    FOR(i, 8 * WORD_LANES)
      LANE(uint, query[q][i % 8], i / 8) =
          queries[min(first + q * WORD_LANES + i / 8, count - 1) * 8 + i % 8];
  }
  for (uint index = 0; index < candidate_count; ++index) {
    uint candidate[8];
    FOR(part, 2) {
      VECTOR(uint, 4) words = candidates[2 * index + part];
      FOR(i, 4) candidate[4 * part + i] = LANE(uint, words, i);
    }
    FOR(q, held) best[q] = min(best[q], (bits_apart(query[q], candidate) << 20) + index);
  }
  FOR(i, held * WORD_LANES) {
    if (first + i < count) matches[first + i] = LANE(uint, best[i / WORD_LANES], i % WORD_LANES);
  }
}

#define SHAPE(lanes, held)                                             \
  KERNEL void shape_##lanes##_##held(PARAMETERS) {                     \
    match(queries, count, candidates, candidate_count, matches, held); \
  }

SHAPE(1, 1)
#if IS_CPU
SHAPE(16, 1)
#else
SHAPE(1, 2)
#endif
