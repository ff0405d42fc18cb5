// Each item of each launch leaves a mark: the launch's number, and how many launches that item has seen.

KERNEL void leave_mark(GLOBAL uint* turns, OUT(uint) marks, uint launch, uint items) {
  const uint i = ITEM;
  if (i >= items) return;
  marks[launch * items + i] = launch << 16 | turns[i];
  turns[i] += 1;
}
