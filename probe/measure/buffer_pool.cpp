// Reuses the smallest idle buffer that fits, and frees idle ones to stay within the budget.
#include "probe/measure/buffer_pool.hpp"

#include <algorithm>

namespace gpucensus {

std::shared_ptr<Buffer> BufferPool::acquire(std::size_t size_bytes) {
  constexpr std::size_t kSmallestKept = std::size_t{1} << 20;
  constexpr std::size_t kMostWaste = 32;  // so that a side table does not occupy a main array's buffer
  if (size_bytes < kSmallestKept) return session_.allocate(std::max<std::size_t>(size_bytes, 1));
  for (const Kept& kept : kept_) {
    if (kept.idle() && kept.size_bytes >= size_bytes && kept.size_bytes / kMostWaste <= size_bytes)
      return kept.buffer;
  }
  make_room(size_bytes);
  Kept fresh{session_.allocate(size_bytes), size_bytes};
  return kept_.insert(std::ranges::upper_bound(kept_, size_bytes, {}, &Kept::size_bytes), std::move(fresh))
      ->buffer;
}

void BufferPool::make_room(std::size_t size_bytes) {
  std::size_t total = size_bytes;
  for (const Kept& kept : kept_) total += kept.size_bytes;
  for (auto kept = kept_.begin(); kept != kept_.end() && total > budget_bytes_;) {
    if (kept->idle()) {
      total -= kept->size_bytes;
      kept = kept_.erase(kept);
    } else {
      ++kept;
    }
  }
}

}  // namespace gpucensus
