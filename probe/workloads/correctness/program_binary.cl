// A small kernel whose result depends on an argument and on a constant of the program's own.

KERNEL void scramble(OUT(uint) words, uint seed, uint count) {
  const uint i = ITEM;
  if (i < count) words[i] = (i + seed) * 0x9E3779B1u;
}
