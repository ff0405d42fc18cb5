// Isolates a worker, waits for its messages, and says why it ended.
#include "probe/supervisor/worker_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <system_error>

#include "probe/backends/driver_text.hpp"
#include "probe/supervisor/awake_clock.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

void become_worker(int output) {
  setpgid(0, 0);
  for (const int number : InterruptWatch::kSignals) std::signal(number, SIG_DFL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // if memory runs out, this process is the one to go
  fcntl(output, F_SETFL, O_NONBLOCK);  // a driver that prints much must not wait for the reader
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (std::getenv("GPUCENSUS_DEBUG") == nullptr) dup2(output, STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

}  // namespace

void Channel::send(std::string_view message) const {
  const std::size_t size = message.size();
  for (std::string_view rest :
       {std::string_view(reinterpret_cast<const char*>(&size), sizeof size), message}) {
    while (!rest.empty()) {
      const ssize_t sent = ::send(socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }
}

std::optional<std::string> Channel::receive(const std::function<bool()>& wait) const {
  const auto read_all = [&](char* to, std::size_t count) {
    while (count > 0) {
      if (wait && !wait()) return false;
      const ssize_t got = read(socket.get(), to, count);
      if (got < 0 && errno == EINTR) continue;
      if (got <= 0) return false;
      to += got;
      count -= got;
    }
    return true;
  };
  constexpr std::size_t kLargestMessage = std::size_t{1025}
                                          << 20;  // the largest picture, or a test's outputs
  std::size_t size = 0;
  if (!read_all(reinterpret_cast<char*>(&size), sizeof size) || size > kLargestMessage) return std::nullopt;
  std::string message(size, '\0');
  if (!read_all(message.data(), size)) return std::nullopt;
  return message;
}

WorkerProcess::WorkerProcess(const std::function<void(const Channel&)>& body) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a channel to a worker");
  }
  Channel childs_end;
  channel_.socket.reset(sockets[0]);
  childs_end.socket.reset(sockets[1]);
  child_.emplace([&] {
    channel_.socket.reset();
    become_worker(output_.writer.get());
    body(childs_end);
  });
  output_.writer.reset();
}

void WorkerProcess::send(std::string_view message) {
  read_output();
  last_output_.clear();
  channel_.send(message);
}

bool WorkerProcess::has_message() const {
  pollfd waiting{channel_.socket.get(), POLLIN, 0};
  return poll(&waiting, 1, 0) > 0;
}

void WorkerProcess::read_output() {
  constexpr std::size_t kKeptBytes = 2048;
  keep_end(last_output_ += output_.read_available(), kKeptBytes);
}

bool WorkerProcess::wait_until(Seconds due) {
  // The child is watched too, because a child of its own may hold the channel open after it has ended.
  while (!has_message() && !child_->wait()) {
    if (interrupted()) throw Interrupted();
    if (awake_time() > due) return false;
    pollfd waiting[] = {{channel_.socket.get(), POLLIN, 0}, {output_.reader.get(), POLLIN, 0}};
    poll(waiting, 2, 100);
    read_output();
  }
  return true;
}

std::optional<std::string> WorkerProcess::receive(Seconds due) {
  bool is_late = false;
  std::optional<std::string> message = channel_.receive([&] {
    is_late = !wait_until(due);
    return !is_late && has_message();
  });
  read_output();
  if (!message && !is_late) throw_cause_of_end();
  return message;
}

void WorkerProcess::throw_cause_of_end() {
  const std::optional<int> ended = child_->wait(std::chrono::seconds(5));
  if (!ended) throw Failure(Status::crashed, "the driver broke off its process's channel");
  if (interrupted()) throw Interrupted();
  read_output();
  const int status = *ended;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    throw OutOfMemory("the system killed the driver's process");
  }
  if (tells_of_no_memory(last_output_)) throw OutOfMemory("the driver gave up");
  std::string detail = WIFSIGNALED(status)
                           ? fmt::format("the driver's process died: {}", strsignal(WTERMSIG(status)))
                           : fmt::format("the driver ended its process with code {}", WEXITSTATUS(status));
  if (const auto lines = split(last_output_, "\n"); !lines.empty() && !is_output_private_) {
    detail += fmt::format(", after printing \"{}\"", lines.back());
  }
  throw Failure(Status::crashed, detail);
}

}  // namespace gpucensus
