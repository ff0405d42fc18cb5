// One client's socket, with a deadline for each whole request and response. httplib's own time-outs are
// per read, which a client that trickles bytes never reaches.
#pragma once

#include <array>
#include <chrono>
#include <span>

#include "server/descriptor.hpp"

namespace gpucensus::http {

class Connection {
 public:
  Connection(Descriptor socket, std::chrono::seconds patience);

  // Waits for the first byte of a request and allows its head. False if the client stays idle or
  // leaves, or once `stop` is readable.
  bool await_request(int stop);
  // Reading gives end-of-file past `bytes`, and fails when the time for them is over.
  void allow(std::size_t bytes);
  std::size_t allowance() const { return allowance_; }

  // As recv and send.
  long read(std::span<char> into);
  long write(std::span<const char> bytes);

  // Lets a client that is still sending read the response, where closing at once would reset it.
  void linger();

  bool buffered() const { return !unread_.empty(); }
  int socket() const { return socket_.get(); }

 private:
  using Clock = std::chrono::steady_clock;

  bool wait(short events, Clock::time_point deadline, int stop = -1) const;
  Clock::time_point deadline_for(std::size_t bytes) const;
  long fill();

  Descriptor socket_;
  std::chrono::seconds patience_;
  Clock::time_point read_deadline_;
  std::size_t allowance_ = 0;
  std::array<char, 16384> buffer_;  // not cleared, so that an idle connection never touches it
  std::span<const char> unread_;
};

}  // namespace gpucensus::http
