// Forks, watches and ends worker processes.
#include "probe/supervisor/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <system_error>

#include "probe/backends/driver_text.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

void open_pair(std::optional<Channel>& ours, std::optional<Channel>& theirs, int flags) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0, sockets) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a channel to a worker");
  }
  ours.emplace(sockets[0]);
  theirs.emplace(sockets[1]);
}

void become_worker(pid_t supervisor, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(1);
  setpgid(0, 0);
  for (const int number : InterruptWatch::kSignals) std::signal(number, SIG_DFL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // if memory runs out, this process is the one to go
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (std::getenv("GPUCENSUS_DEBUG") == nullptr) dup2(output, STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

}  // namespace

Channel::~Channel() { close(socket_); }

void Channel::send(std::string_view message) const {
  const std::size_t size = message.size();
  for (std::string_view rest :
       {std::string_view(reinterpret_cast<const char*>(&size), sizeof size), message}) {
    while (!rest.empty()) {
      const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }
}

std::optional<std::string> Channel::receive(const std::function<bool()>& wait) const {
  const auto read_all = [&](char* to, std::size_t count) {
    while (count > 0) {
      if (wait && !wait()) return false;
      const ssize_t got = read(socket_, to, count);
      if (got < 0 && errno == EINTR) continue;
      if (got <= 0) return false;
      to += got;
      count -= got;
    }
    return true;
  };
  constexpr std::size_t kLargestMessage = (std::size_t{1} << 30) + 1024;  // the largest picture
  std::size_t size = 0;
  if (!read_all(reinterpret_cast<char*>(&size), sizeof size) || size > kLargestMessage) return std::nullopt;
  std::string message(size, '\0');
  if (!read_all(message.data(), size)) return std::nullopt;
  return message;
}

Process::Process(const std::function<void(const Channel&)>& body) {
  std::optional<Channel> workers_channel;
  std::optional<Channel> workers_output;
  open_pair(channel_, workers_channel, 0);
  open_pair(output_, workers_output, SOCK_NONBLOCK);  // a driver that prints much must not wait for us
  const pid_t supervisor = getpid();
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no wait status would be kept
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (pid_ > 0) return;

  channel_.reset();
  output_.reset();
  become_worker(supervisor, workers_output->socket());
  try {
    body(*workers_channel);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    _exit(1);
  } catch (...) {
    _exit(1);  // unwinding further would run the supervisor's code in this process
  }
  _exit(0);
}

Process::~Process() {
  kill();
  has_ended(5s);  // a process stuck inside the kernel's driver dies only when that call returns
}

void Process::kill() const {
  if (wait_status_) return;
  ::kill(pid_, SIGKILL);
  ::kill(-pid_, SIGKILL);
}

bool Process::has_ended(Seconds patience) {
  const Instant start = std::chrono::steady_clock::now();
  while (!wait_status_) {
    // Seen first and reaped later: until then its number cannot pass to another process group.
    siginfo_t ended{};
    if (waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) {
      kill();
      waitpid(pid_, &wait_status_.emplace(), 0);
    } else if (time_since(start) >= patience) {
      return false;
    } else {
      usleep(200);
    }
  }
  return true;
}

bool Process::stays_silent(Seconds patience) const {
  pollfd waiting{channel_->socket(), POLLIN, 0};
  return poll(&waiting, 1, static_cast<int>(std::max(patience / 1ms, 0.0))) == 0;
}

void Process::gather_output() {
  constexpr std::size_t kKept = 2048;
  char chunk[16384];
  for (int round = 0; round < 64; ++round) {
    const ssize_t count = read(output_->socket(), chunk, sizeof chunk);
    if (count <= 0) break;
    last_output_.append(chunk, count);
    last_output_.erase(0, last_output_.size() - std::min(last_output_.size(), kKept));
  }
}

std::string Process::receive(Seconds timeout, Instant start) {
  const auto wait = [&] {
    for (int milliseconds = 0;; milliseconds = 100) {
      pollfd waiting{channel_->socket(), POLLIN, 0};
      if (poll(&waiting, 1, milliseconds) > 0) return true;
      gather_output();
      if (interrupted()) throw Interrupted();
      // A child of the driver's may be holding the channel open.
      if (has_ended(0s)) return poll(&waiting, 1, 0) > 0;
      if (time_since(start) > timeout) {
        throw Failure(Status::timeout, fmt::format("no answer in {:g} s", timeout.count()));
      }
    }
  };
  std::optional<std::string> message = channel_->receive(wait);
  if (!message) fail_as_ended();
  gather_output();
  last_output_.clear();
  return *std::move(message);
}

void Process::fail_as_ended() {
  if (!has_ended(5s)) throw Failure(Status::crashed, "the driver broke off its process's channel");
  if (interrupted()) throw Interrupted();
  gather_output();
  const int status = *wait_status_;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    throw OutOfMemory("the system killed the driver's process");
  }
  if (tells_of_no_memory(last_output_)) throw OutOfMemory("the driver gave up");
  std::string detail = WIFSIGNALED(status)
                           ? fmt::format("the driver's process died: {}", strsignal(WTERMSIG(status)))
                           : fmt::format("the driver ended its process with code {}", WEXITSTATUS(status));
  if (const auto lines = split(last_output_, "\n"); !lines.empty()) {
    detail += fmt::format(", after printing \"{}\"", lines.back());
  }
  throw Failure(Status::crashed, detail);
}

}  // namespace gpucensus
