// One of a test's buffers or images on the device. A buffer lies between two guards.
#pragma once

#include "probe/suite/loaded_test.hpp"

namespace gpucensus {

class GuardedMemory {
 public:
  // `index` is the argument's. The session and the data must outlive this.
  GuardedMemory(Session& session, const MemoryArgument& argument, const LoadedMemory& data,
                std::size_t index);

  UserArgument as_argument(const std::optional<BufferWindow>& window) const;

  // What the memory holds before a launch: the input, zeros for scratch memory, or a fill for an output.
  std::string_view initial() const { return data_.in ? data_.in->bytes : fill_; }
  void reset();
  // The same from a copy on the device, which the first call makes. It returns once the work is queued.
  void restore();

  Array read() const;
  // Says where a guard was overwritten, or is empty.
  std::string overrun() const;

 private:
  Session& session_;
  const LoadedMemory& data_;
  std::string fill_;
  std::string guard_;
  std::unique_ptr<Buffer> buffer_;  // or else the image
  std::unique_ptr<UserImage> image_;
  std::unique_ptr<Buffer> original_;
};

}  // namespace gpucensus
