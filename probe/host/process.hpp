// Child processes and pipes. Every process that the probe starts is a ChildProcess.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gpucensus {

// An open file descriptor, or -1 once it is closed.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return number_; }
  void reset(int number = -1);

 private:
  int number_ = -1;
};

// Carries what a child prints.
struct Pipe {
  Pipe();

  // Returns what has arrived, without waiting. Closes `reader` at the end of the stream.
  std::string read_available();

  Descriptor reader;
  Descriptor writer;
};

class ChildProcess {
 public:
  // Forks. The child runs `body` and exits, and it is killed if this thread ends first.
  explicit ChildProcess(const std::function<void()>& body);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t id() const { return id_; }

  // Kills the child and the process group that it leads, if any. Does not wait.
  void kill() const;

  // Returns the wait status if the child ends within the limit. Its process group is then killed.
  std::optional<int> wait(std::chrono::milliseconds limit = {});

 private:
  pid_t id_ = 0;
  std::optional<int> wait_status_;
};

// Runs the program, which is sought on the PATH, in place of this one. Returns only on failure, with errno
// set.
void replace_process(const std::vector<std::string>& words);

// Drops the start of a text that is longer than `size_bytes`.
inline void keep_end(std::string& text, std::size_t size_bytes) {
  if (text.size() > size_bytes) text.erase(0, text.size() - size_bytes);
}

}  // namespace gpucensus
