// A forked worker process and the private channel to it.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "probe/backends/backend.hpp"

namespace gpucensus {

// Whole messages over one end of a socket pair.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // A message to a peer that is gone is dropped; the next `receive` tells.
  void send(std::string_view message) const;

  // Nothing once the peer is gone. Throws a `timeout` Failure.
  std::optional<std::string> receive(std::optional<Seconds> timeout = {}) const;

 private:
  int socket_;
};

class Process {
 public:
  // Runs `body` in a child whose standard streams lead nowhere, since drivers print to them.
  // GPUCENSUS_DEBUG in the environment leaves it the standard error.
  explicit Process(const std::function<void(const Channel&)>& body);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(); }

  void send(std::string_view message) const { channel_->send(message); }

  // Throws a Failure, `crashed` or `timeout`, after which the process is of no more use.
  std::string receive(Seconds timeout);

 private:
  // Kills the child and gives its wait status.
  int end();

  pid_t pid_ = 0;
  std::optional<Channel> channel_;
};

}  // namespace gpucensus
