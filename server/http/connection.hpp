// One client's socket, with a deadline for each whole request and response.
#pragma once

#include <array>
#include <chrono>
#include <span>

#include "server/descriptor.hpp"

namespace gpucensus::http {

class Connection {
 public:
  Connection(Descriptor socket, std::chrono::seconds timeout);

  // Waits for the first byte of a request, and sets the limits for reading its head. Gives false if the
  // client stays idle for too long, or once the descriptor `stop` is readable.
  bool await_request(int stop);
  // From now on, reading gives end-of-file after `bytes`, and fails if they take too long to arrive.
  void limit_reading(std::size_t bytes);
  std::size_t bytes_left() const { return bytes_left_; }

  // These give the number of bytes, or -1, as recv and send do.
  long read(std::span<char> into);
  long write(std::span<const char> bytes);
  // Counts from the start of the current request.
  std::size_t bytes_written() const { return bytes_written_; }

  // Discards input for a short while. Closing with input unread would reset the connection, and a client that
  // is still sending would lose the response.
  void drain();

  bool buffered() const { return !unread_.empty(); }
  int socket() const { return socket_.get(); }

 private:
  using Clock = std::chrono::steady_clock;

  bool wait(short events, Clock::time_point deadline, int stop = -1) const;
  Clock::time_point deadline_for(std::size_t bytes) const;
  long fill();

  Descriptor socket_;
  std::chrono::seconds timeout_;
  Clock::time_point read_deadline_;
  std::size_t bytes_left_ = 0;
  std::size_t bytes_written_ = 0;
  std::array<char, 16384> buffer_;  // not cleared, so that an idle connection never touches it
  std::span<const char> unread_;
};

}  // namespace gpucensus::http
