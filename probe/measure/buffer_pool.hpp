// Keeps large device buffers from one problem to the next, because allocating takes longer than most timings.
#pragma once

#include <memory>
#include <vector>

#include "probe/backends/backend.hpp"

namespace gpucensus {

class BufferPool {
 public:
  BufferPool(Session& session, std::size_t budget_bytes) : session_(session), budget_bytes_(budget_bytes) {}

  // The buffer may be larger than asked. A small one is exact, so that a memory checker sees where it ends.
  std::shared_ptr<Buffer> acquire(std::size_t size_bytes);

  void release_idle() { make_room(budget_bytes_); }

 private:
  struct Kept {
    std::shared_ptr<Buffer> buffer;
    std::size_t size_bytes;
    bool idle() const { return buffer.use_count() == 1; }
  };

  void make_room(std::size_t size_bytes);

  Session& session_;
  std::size_t budget_bytes_;
  std::vector<Kept> kept_;  // smallest first
};

}  // namespace gpucensus
