// A process in which a driver may run, and the private channel to it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "probe/backends/backend.hpp"
#include "probe/host/process.hpp"

namespace gpucensus {

// Carries whole messages over one end of a socket pair.
struct Channel {
  // A message to a peer that has gone is dropped, and the next `receive` shows it.
  void send(std::string_view message) const;

  // Returns nothing once the peer has gone, or when `wait` returns false. `wait` is called before each read.
  std::optional<std::string> receive(const std::function<bool()>& wait = {}) const;

  Descriptor socket;
};

class WorkerProcess {
 public:
  // Runs `body` in a child, in a process group of its own that ends with it. What the child prints is shown
  // only with GPUCENSUS_DEBUG in the environment, on standard error.
  explicit WorkerProcess(const std::function<void(const Channel&)>& body);

  pid_t id() const { return child_->id(); }

  // Also forgets what the child has printed so far.
  void send(std::string_view message);

  // Waits for a message or for the child's end. Returns false if `awake_time` reaches `due` first. Throws
  // Interrupted.
  bool wait_until(Seconds due);

  // The same, but returns the message, or nothing at `due`. Throws a Failure if the child has ended:
  // `crashed`, or OutOfMemory.
  std::optional<std::string> receive(Seconds due);

  // The end of what the child has printed.
  const std::string& last_output() const { return last_output_; }

  // From now on the child may print the user's source or data, so no Failure quotes it.
  void keep_output_private() { is_output_private_ = true; }

  // Does not wait, so that several workers can end at once.
  void kill() const { child_->kill(); }

 private:
  bool has_message() const;
  void read_output();
  [[noreturn]] void throw_cause_of_end();

  Channel channel_;
  Pipe output_;
  std::optional<ChildProcess> child_;
  std::string last_output_;
  bool is_output_private_ = false;
};

}  // namespace gpucensus
