// SHA-256 of many messages, `stride` words apart and of their own lengths; the kernel adds the padding.
// The stride has room for it. `constants` holds the 8 starting words, then the 64 round constants.

#define PARAMETERS                                                                                \
  IN(VECTOR(uint, 4)) messages, IN(uint) lengths, uint stride, uint count, TABLE(uint) constants, \
      OUT(VECTOR(uint, 4)) digests

#define TURN(x, bits) ((x) >> (bits) | (x) << (32 - (bits)))

INLINE void compress(Words* state, Words* w, TABLE(uint) constants, const int unrolled) {
  Words v[8];
  FOR(i, 8) v[i] = state[i];
  ROLLED for (int first = 0; first < 64; first += unrolled) FOR(step, unrolled) {
    if (first + step >= 16) {
      const Words early = w[(step + 1) % 16], late = w[(step + 14) % 16];
      w[step % 16] += (TURN(early, 7) ^ TURN(early, 18) ^ early >> 3) + w[(step + 9) % 16] +
                      (TURN(late, 17) ^ TURN(late, 19) ^ late >> 10);
    }
    const Words a = v[0], e = v[4];
    const Words mixed = v[7] + (TURN(e, 6) ^ TURN(e, 11) ^ TURN(e, 25)) + ((e & v[5]) ^ (~e & v[6])) +
                        constants[8 + first + step] + w[step % 16];
    const Words major = (TURN(a, 2) ^ TURN(a, 13) ^ TURN(a, 22)) + ((a & v[1]) | (v[2] & (a | v[1])));
    FOR(i, 7) v[7 - i] = v[6 - i];
    v[4] += mixed;
    v[0] = mixed + major;
  }
  FOR(i, 8) state[i] += v[i];
}

INLINE void hash(PARAMETERS, const int unrolled) {
  const uint first = ITEM * WORD_LANES;
  if (first >= count) return;
  Words state[8], length;
  uint longest = 0;
  FOR(i, 8) state[i] = (Words)constants[i];
  FOR(lane, WORD_LANES) {
    LANE(uint, length, lane) = lengths[min(first + lane, count - 1)];
    longest = max(longest, LANE(uint, length, lane));
  }
  for (uint start = 0; start <= longest + 8; start += 64) {
    Words w[16];
    for (int lane = 0; lane < WORD_LANES; ++lane) {
      FOR(part, 4) {
        VECTOR(uint, 4) words = messages[min(first + lane, count - 1) * (stride / 4) + start / 16 + part];
        FOR(i, 4) LANE(uint, w[4 * part + i], lane) = LANE(uint, words, i);
      }
    }
    FOR(i, 16) {
      // Big-endian, cut off after the message's last byte, with one bit set just beyond it.
      const Words word = (TURN(w[i], 8) & 0xFF00FF00u) | (TURN(w[i], 24) & 0x00FF00FFu);
      const Words left = length - (start + 4 * i), marker = (Words)0x80000000u >> (8u * (left & 3u));
      w[i] = length < start + 4 * i ? (Words)0u : left >= 4u ? word : (word & ~(2u * marker - 1u)) | marker;
    }
    w[15] = (length + 8u) / 64u == start / 64 ? 8u * length : w[15];
    compress(state, w, constants, unrolled);
    for (int lane = 0; lane < WORD_LANES; ++lane) {
      if (first + lane >= count || (LANE(uint, length, lane) + 8) / 64 != start / 64) continue;
      FOR(part, 2) {
        VECTOR(uint, 4) words;
        FOR(i, 4) LANE(uint, words, i) = LANE(uint, state[4 * part + i], lane);
        digests[2 * (first + lane) + part] = words;
      }
    }
  }
}

// A shape is the messages that an item hashes, and how many of the 64 rounds are unrolled.
#define SHAPE(lanes, unrolled)                                            \
  KERNEL void shape_##lanes##_##unrolled(PARAMETERS) {                    \
    hash(messages, lengths, stride, count, constants, digests, unrolled); \
  }

SHAPE(1, 16)
#if IS_CPU
SHAPE(16, 16)
#else
SHAPE(1, 64)
#endif
