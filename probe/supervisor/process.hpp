// A forked worker process and the private channel to it.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "probe/backends/backend.hpp"

namespace gpucensus {

using Instant = std::chrono::steady_clock::time_point;
inline Seconds time_since(Instant start) { return std::chrono::steady_clock::now() - start; }

// Whole messages over one end of a socket pair.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  int socket() const { return socket_; }

  // A message to a peer that is gone is dropped; the next `receive` tells.
  void send(std::string_view message) const;

  // Nothing once the peer is gone, or once `wait`, which comes before each read, gives false.
  std::optional<std::string> receive(const std::function<bool()>& wait = {}) const;

 private:
  int socket_;
};

class Process {
 public:
  // Runs `body` in a child, in a process group of its own that ends with it. What the child prints is shown
  // only with GPUCENSUS_DEBUG in the environment, on standard error.
  explicit Process(const std::function<void(const Channel&)>& body);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(std::string_view message) const { channel_->send(message); }

  // Waits until `timeout` after `start`. Throws Interrupted, or a Failure (`crashed`, `timeout`, or `skipped`
  // for want of memory), after which the process is of no more use.
  std::string receive(Seconds timeout, Instant start = std::chrono::steady_clock::now());

  // Waits that long at most for a message, or for the child's end.
  bool stays_silent(Seconds patience) const;

  // Ends the child without waiting for it, so that several can go at once.
  void kill() const;

 private:
  bool has_ended(Seconds patience);
  void gather_output();
  [[noreturn]] void fail_as_ended();

  pid_t pid_ = 0;
  std::optional<int> wait_status_;
  std::optional<Channel> channel_;
  std::optional<Channel> output_;
  std::string last_output_;
};

}  // namespace gpucensus
