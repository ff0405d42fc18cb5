// Fills, restores and reads back a test's memory, and looks for writes beyond its ends.
#include "probe/suite/guarded_memory.hpp"

#include <fmt/core.h>

#include "probe/measure/device_array.hpp"
#include "probe/measure/random.hpp"

namespace gpucensus {
namespace {

// It holds a row of a large image, and is a multiple of any device's alignment for a sub-buffer.
constexpr std::size_t kGuardBytes = 65536;

std::span<const std::byte> bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }
std::span<std::byte> room_in(std::string& text) { return std::as_writable_bytes(std::span(text)); }

// Floats are filled with NaN, since any number might be within the tolerance.
char fill_byte(const MemoryArgument& argument, ElementType type) {
  if (argument.out.empty()) return 0;
  return static_cast<char>(element_info(type).kind == 'f' ? std::byte{0xFF} : kPoison);
}

}  // namespace

GuardedMemory::GuardedMemory(Session& session, const MemoryArgument& argument, const LoadedMemory& data,
                             std::size_t index)
    : session_(session), data_(data), fill_(data.in ? 0 : data.size_bytes, fill_byte(argument, data.type)) {
  if (argument.image) {
    image_ = session.user_session().make_image(*argument.image, !argument.out.empty() || !data.in);
    return;
  }
  // Each buffer has guards of its own, or a kernel that copies too far would go unnoticed.
  const std::vector<char> guard = random_values<char>(index, 256, kGuardBytes);
  guard_.assign(guard.begin(), guard.end());
  buffer_ = session.allocate(data.size_bytes + 2 * kGuardBytes);
  for (const std::size_t offset : {std::size_t{0}, kGuardBytes + data.size_bytes})
    session.write(*buffer_, offset, bytes_in(guard_));
}

UserArgument GuardedMemory::as_argument(const std::optional<BufferWindow>& window) const {
  if (image_) return image_.get();
  const BufferWindow part = window.value_or(BufferWindow{0, data_.size_bytes});
  return BufferPart{buffer_.get(), kGuardBytes + part.offset, part.size};
}

void GuardedMemory::reset() {
  image_ ? restore() : session_.write(*buffer_, kGuardBytes, bytes_in(initial()));
}

void GuardedMemory::restore() {
  if (!original_) {
    original_ = session_.allocate(data_.size_bytes);
    session_.write(*original_, 0, bytes_in(initial()));
  }
  image_ ? image_->fill(*original_)
         : session_.user_session().copy(*original_, {buffer_.get(), kGuardBytes, data_.size_bytes});
}

Array GuardedMemory::read() const {
  Array array{data_.type, data_.shape, std::string(data_.size_bytes, '\0')};
  image_ ? image_->read(room_in(array.bytes)) : session_.read(*buffer_, kGuardBytes, room_in(array.bytes));
  return array;
}

std::string GuardedMemory::overrun() const {
  if (image_) return {};
  std::string seen(kGuardBytes, '\0');
  session_.read(*buffer_, kGuardBytes + data_.size_bytes, room_in(seen));
  if (const auto last = std::mismatch(seen.rbegin(), seen.rend(), guard_.rbegin()).first; last != seen.rend())
    return fmt::format("the kernel wrote up to {} bytes past the end", seen.rend() - last);
  session_.read(*buffer_, 0, room_in(seen));
  if (const auto first = std::ranges::mismatch(seen, guard_).in1; first != seen.end())
    return fmt::format("the kernel wrote up to {} bytes before the start", seen.end() - first);
  return {};
}

}  // namespace gpucensus
