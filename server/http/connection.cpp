// Reads and writes that never block past their deadline.
#include "server/http/connection.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace gpucensus::http {
namespace {

constexpr std::size_t kMaxHeadBytes = 32768;
constexpr std::size_t kSlowestBytesPerSecond = 32768;
constexpr std::chrono::seconds kDrainTimeout{2};

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

Connection::Connection(Descriptor socket, std::chrono::seconds timeout)
    : socket_(std::move(socket)), timeout_(timeout) {}

Connection::Clock::time_point Connection::deadline_for(std::size_t bytes) const {
  return Clock::now() + timeout_ + std::chrono::seconds(bytes / kSlowestBytesPerSecond);
}

bool Connection::wait(short events, Clock::time_point deadline, int stop) const {
  std::array<pollfd, 2> watched{{{socket(), events, 0}, {stop, POLLIN, 0}}};
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  return left > 0 && poll(watched.data(), watched.size(), static_cast<int>(left)) > 0 &&
         watched[0].revents != 0;
}

long Connection::fill() {
  while (Clock::now() < read_deadline_) {
    const long count = recv(socket(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (count >= 0) {
      unread_ = std::span(buffer_).first(count);
      return count;
    }
    if (!would_block() || !wait(POLLIN, read_deadline_)) break;
  }
  return -1;
}

bool Connection::await_request(int stop) {
  if (!buffered() && !wait(POLLIN, deadline_for(0), stop)) return false;
  limit_reading(0);
  bytes_left_ = kMaxHeadBytes;
  bytes_written_ = 0;
  return true;
}

void Connection::limit_reading(std::size_t bytes) {
  bytes_left_ = bytes;
  read_deadline_ = deadline_for(bytes);
}

long Connection::read(std::span<char> into) {
  if (bytes_left_ == 0) return 0;
  if (!buffered()) {
    if (const long count = fill(); count <= 0) return count;
  }
  const std::size_t count = std::min({into.size(), unread_.size(), bytes_left_});
  std::copy_n(unread_.data(), count, into.data());
  unread_ = unread_.subspan(count);
  bytes_left_ -= count;
  return static_cast<long>(count);
}

long Connection::write(std::span<const char> bytes) {
  const Clock::time_point deadline = deadline_for(bytes.size());
  bytes_written_ += bytes.size();
  for (auto rest = bytes; !rest.empty();) {
    const long count = send(socket(), rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && (!would_block() || !wait(POLLOUT, deadline))) return -1;
    rest = rest.subspan(std::max(count, 0L));
  }
  return static_cast<long>(bytes.size());
}

void Connection::drain() {
  shutdown(socket(), SHUT_WR);
  read_deadline_ = Clock::now() + kDrainTimeout;
  while (fill() > 0) {
  }
}

}  // namespace gpucensus::http
