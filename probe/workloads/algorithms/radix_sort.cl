// A least-significant-digit sort, in three launches for each digit so that no group waits on another: count
// the digits in each group's stretch of keys, `scan` each digit's counts over the groups, and scatter.
// A shape is the digit's bits and the keys that an item holds.
//
// tallies[digit * (groups + 1) + group] is a count and then an offset; the last of each row is the digit's
// total.

#define MOST_GROUP (LOCAL_BYTES >= 32768 ? 256 : 64)
#define TALLY(digit, group) tallies[(digit) * (GROUPS + 1) + (group)]
#define STRETCH const uint first = min(GROUP * stretch, size), end = min(first + stretch, size)
#define SORTED(place) sorted[min(place, size - 1)]  // in bounds even if a driver dropped part of a launch
#define PARAMETERS IN(uint) keys, uint size, uint stretch, uint shift, IN(uint) tallies, OUT(uint) sorted

// Makes keys that all differ and are in no order. The host can undo this function, which lets it check a
// result that is too large for it to sort.
KERNEL void generate(OUT(uint) keys, uint size) {
  const uint once = ITEM * 0x9E3779B1u, twice = (once ^ once >> 16) * 0x85EBCA6Bu;
  if (ITEM < size) keys[ITEM] = twice ^ twice >> 16;
}

// One group for each digit.
KERNEL void scan(OUT(uint) tallies, uint groups) {
  SHARED uint sums[MOST_GROUP];
  tallies += GROUP * (groups + 1);
  const uint share = (groups + GROUP_WIDTH - 1) / GROUP_WIDTH, first = LOCAL_X * share,
             end = min(first + share, groups);
  uint sum = 0;
  for (uint i = first; i < end; ++i) sum += tallies[i];
  sums[LOCAL_X] = sum;
  BARRIER();
  sum = 0;
  for (uint i = 0; i < LOCAL_X; ++i) sum += sums[i];
  for (uint i = first; i < end; ++i) {
    const uint tally = tallies[i];
    tallies[i] = sum;
    sum += tally;
  }
  if (LOCAL_X == GROUP_WIDTH - 1) tallies[groups] = sum;
}

// In the plain shape a digit is a byte, and a group is one item, which takes its keys in order.
KERNEL void count_bytes(IN(uint) keys, uint size, uint stretch, uint shift, OUT(uint) tallies) {
  STRETCH;
  uint counts[256];
  for (int digit = 0; digit < 256; ++digit) counts[digit] = 0;
  for (uint i = first; i < end; ++i) counts[(keys[i] >> shift) & 255] += 1;
  for (int digit = 0; digit < 256; ++digit) TALLY(digit, GROUP) = counts[digit];
}

KERNEL void shape_8_1(PARAMETERS) {
  STRETCH;
  uint next[256], before = 0;
  for (int digit = 0; digit < 256; ++digit) {
    next[digit] = before + TALLY(digit, GROUP);
    before += TALLY(digit, GROUPS);
  }
  for (uint i = first; i < end; ++i) SORTED(next[(keys[i] >> shift) & 255]++) = keys[i];
}

#if TUNED

#define DIGITS 16
#define DIGIT(key) (((key) >> shift) & (DIGITS - 1))

typedef VECTOR(uint, 4) Four;

KERNEL void count_nibbles(IN(Four) keys, uint size, uint stretch, uint shift, OUT(uint) tallies) {
  SHARED uint counts[DIGITS * 32];  // a copy for each memory bank
  STRETCH;
  for (uint i = LOCAL_X; i < DIGITS * 32; i += GROUP_WIDTH) counts[i] = 0;
  BARRIER();
  for (uint at = first + 4 * LOCAL_X; at < end; at += 16 * GROUP_WIDTH) {
    Four four[4];
    FOR(part, 4) four[part] = keys[min(at + 4 * part * GROUP_WIDTH, end - 1) / 4];
    FOR(i, 16) {
      if (at + i / 4 * 4 * GROUP_WIDTH + i % 4 < end)
        atomic_add(counts + DIGIT(LANE(uint, four[i / 4], i % 4)) * 32 + LOCAL_X % 32, 1u);
    }
  }
  BARRIER();
  for (uint digit = LOCAL_X; digit < DIGITS; digit += GROUP_WIDTH) {
    uint sum = 0;
    FOR(i, 32) sum += counts[digit * 32 + (digit + i) % 32];
    TALLY(digit, GROUP) = sum;
  }
}

// What a group needs to sort one tile on chip, so that it writes each digit's keys as one run.
// `ranks` has 8 rows of a word for each item, with digits 0 to 7 in the low halves and 8 to 15 in the high.
typedef struct {
  uint keys[16 * MOST_GROUP];
  uint ranks[8 * MOST_GROUP + MOST_GROUP / 4];
  uint sums[MOST_GROUP + MOST_GROUP / 16], runs[16];
  uint next[DIGITS], shifts[DIGITS];
} Tile;

#define RANK(index) tile->ranks[(index) + (index) / 32]  // spaced out over the banks
#define HALF(word, digit) (((word) >> (2 * ((digit) & 8))) & 0xFFFF)

// Replaces the counts in `ranks` with the number of keys that come before each.
INLINE void scan_ranks(LOCAL Tile* tile) {
  const uint item = LOCAL_X;
  uint counts[8], sum = 0;
  FOR(i, 8) sum += counts[i] = RANK(8 * item + i);
  tile->sums[item + item / 16] = sum;
  BARRIER();
  if (item * 16 < GROUP_WIDTH) {
    sum = 0;
    FOR(i, 16) {
      if (i >= GROUP_WIDTH) break;
      const uint part = tile->sums[17 * item + i];
      tile->sums[17 * item + i] = sum;
      sum += part;
    }
    tile->runs[item] = sum;
  }
  BARRIER();
  uint total = 0;
  sum = tile->sums[item + item / 16];
  FOR(i, MOST_GROUP / 16) {
    const uint run = i * 16 < GROUP_WIDTH ? tile->runs[i] : 0;
    total += run;
    sum += i < item / 16 ? run : 0;
  }
  sum += total << 16;  // the high digits come after all the low ones
  FOR(i, 8) {
    RANK(8 * item + i) = sum;
    sum += counts[i];
  }
}

INLINE void scatter(PARAMETERS, LOCAL Tile* tile, const int held) {
  STRETCH;
  const uint item = LOCAL_X, items = GROUP_WIDTH;
  for (uint digit = item; digit < DIGITS; digit += items) {
    uint before = TALLY(digit, GROUP);
    for (uint lower = 0; lower < digit; ++lower) before += TALLY(lower, GROUPS);
    tile->next[digit] = before;
  }
  for (uint start = first; start < end; start += held * items) {
    // Places past the end hold the greatest key, which stays last.
    uint key[16], rank[16];
    FOR(part, held / 4) {
      const uint at = start + item * held + 4 * part;
      Four four = ((const GLOBAL Four*)keys)[min(at, end - 1) / 4];
      FOR(i, 4) key[4 * part + i] = at + i < end ? LANE(uint, four, i) : ~0u;
    }
    FOR(row, 8) RANK(row * items + item) = 0;
    FOR(i, held) {
      const uint digit = DIGIT(key[i]), place = (digit & 7) * items + item, word = RANK(place);
      rank[i] = HALF(word, digit);
      RANK(place) = word + (1u << (2 * (digit & 8)));
    }
    BARRIER();
    scan_ranks(tile);
    BARRIER();
    FOR(i, held) {
      const uint digit = DIGIT(key[i]);
      tile->keys[rank[i] + HALF(RANK((digit & 7) * items + item), digit)] = key[i];
    }
    for (uint digit = item; digit < DIGITS; digit += items) {
      const uint from = HALF(RANK((digit & 7) * items), digit);
      const uint to = digit + 1 == DIGITS ? held * items : HALF(RANK(((digit + 1) & 7) * items), digit + 1);
      tile->shifts[digit] = tile->next[digit] - from;
      tile->next[digit] += to - from;
    }
    BARRIER();
    FOR(i, held) {
      const uint place = i * items + item, moved = tile->keys[place];
      if (start + place < end) SORTED(tile->shifts[DIGIT(moved)] + place) = moved;
    }
  }
}

#define SHAPE(bits, held)                                              \
  KERNEL void shape_##bits##_##held(PARAMETERS) {                      \
    SHARED Tile tile;                                                  \
    scatter(keys, size, stretch, shift, tallies, sorted, &tile, held); \
  }

SHAPE(4, 16)
SHAPE(4, 8)

#endif
