// The part of the kernel dialect that reads the same in both APIs. NVIDIA's OpenCL takes inline PTX too.

// In a launch along one line, which the host folds into rows.
#define GROUP (GROUP_Y * GROUPS_ACROSS + GROUP_X)
#define GROUPS (GROUPS_DOWN * GROUPS_ACROSS)
#define ITEM (GROUP * GROUP_WIDTH + LOCAL_X)

#define FOR(index, count) UNROLL for (int index = 0; index < (count); ++index)

// Lane `index` of a vector variable.
#define LANE(type, vector, index) (((type*)&(vector))[index])

// Stores a vector that will not be read again soon. Where it fills a cache line, a CPU then need not fetch
// the line first.
#define STREAM(lanes, to, value) (*(to) = (value))
#if IS_CPU && TUNED && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#undef STREAM
#define STREAM(lanes, to, value)            \
  if (lanes == 16)                          \
    __builtin_nontemporal_store(value, to); \
  else                                      \
    *(to) = (value)
#endif
#endif

// An #if may leave a tuned program with no shape, and Mesa refuses a program without a kernel.
#if TUNED
KERNEL void unused(OUT(uint) out) { *out = 0; }
#endif

#define BYTE(word, index) (((word) >> (8 * (index))) & 255u)

// Four of the eight bytes of `low` and `high`, each chosen by one hexadecimal digit of `choice`.
INLINE uint permute(uint low, uint high, uint choice) {
  uint word = 0;
#if NVIDIA_ARCH
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(choice));
#else
  FOR(i, 4) word |= BYTE((choice >> (4 * i)) & 4 ? high : low, (choice >> (4 * i)) & 3) << (8 * i);
#endif
  return word;
}

// Quick arithmetic that is good to three digits. OpenCL's native_ functions would promise no accuracy at all.
#if NVIDIA_ARCH
INLINE float nvidia_exp2(float power) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
  return power;
}
INLINE float nvidia_divide(float a, float b) {
  asm("div.approx.ftz.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
#define fast_exp2 nvidia_exp2
#define fast_divide nvidia_divide
#else
#define fast_exp2 half_exp2
#define fast_divide half_divide
#endif

// The lesser and the greater in each 16-bit half of a word.
#if NVIDIA_ARCH >= 900
#define ON_HALVES(op, a, b) asm(#op ".u16x2 %0, %0, %1;" : "+r"(a) : "r"(b))
#elif NVIDIA_ARCH
#define ON_HALVES(op, a, b) asm("v" #op "2.u32.u32.u32 %0, %0, %1, %0;" : "+r"(a) : "r"(b))
#else
#define ON_HALVES(op, a, b) a = as_uint(op(as_ushort2(a), as_ushort2(b)))
#endif
INLINE uint min_halves(uint a, uint b) {
  ON_HALVES(min, a, b);
  return a;
}
INLINE uint max_halves(uint a, uint b) {
  ON_HALVES(max, a, b);
  return a;
}

// The absolute difference in each byte of a word.
INLINE uint byte_distances(uint a, uint b) {
#if NVIDIA_ARCH
  asm("vabsdiff4.u32.u32.u32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(0));
  return a;
#else
  return as_uint(abs_diff(as_uchar4(a), as_uchar4(b)));
#endif
}

// `sum` plus the products of the bytes of `a` and `b`. The macro also takes vectors of words.
#define DOT_BYTES(a, b, sum)                                                             \
  ((sum) + BYTE(a, 0) * BYTE(b, 0) + BYTE(a, 1) * BYTE(b, 1) + BYTE(a, 2) * BYTE(b, 2) + \
   BYTE(a, 3) * BYTE(b, 3))
#if NVIDIA_ARCH >= 610
#define DOT_INSTRUCTION_MARK uses_dp4a
#endif
INLINE uint dot_bytes(uint a, uint b, uint sum) {
#if NVIDIA_ARCH >= 610
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#elif defined(dot_instruction)
  return sum + dot_instruction(a, b);
#else
  return DOT_BYTES(a, b, sum);
#endif
}

// For work that vectorises only across problems. `Words` holds one word from each of WORD_LANES problems.
#if IS_CPU && TUNED
#define WORD_LANES 16
typedef uint16 Words;
#else
#define WORD_LANES 1
typedef uint Words;
#endif
