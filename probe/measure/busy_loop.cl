// Keeps one item busy for a time that grows in step with `rounds`.

KERNEL void shape_1_1(OUT(uint) word, int rounds) {
  uint x = *word;
  for (int pass = 0; pass < rounds; ++pass) x = (x ^ (x >> 7)) * 0x9E3779B1u;
  *word = x;
}
