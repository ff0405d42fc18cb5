// Keeps large device buffers from one problem to the next: fresh memory costs more than most timings.
#pragma once

#include <memory>
#include <vector>

#include "probe/backends/backend.hpp"

namespace gpucensus {

class BufferPool {
 public:
  BufferPool(Session& session, std::size_t budget_bytes) : session_(session), budget_bytes_(budget_bytes) {}

  // At least that large; a small buffer is exactly that large, so that a memory checker sees its end.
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
