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
#include <csignal>
#include <cstring>
#include <system_error>

namespace gpucensus {
namespace {

using Clock = std::chrono::steady_clock;

void become_worker(pid_t supervisor) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(1);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nowhere, STDIN_FILENO);
  if (std::getenv("GPUCENSUS_DEBUG") == nullptr) dup2(nowhere, STDERR_FILENO);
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

std::optional<std::string> Channel::receive(std::optional<Seconds> timeout) const {
  const Clock::time_point start = Clock::now();
  const auto read_all = [&](char* to, std::size_t count) {
    while (count > 0) {
      if (timeout) {
        const Seconds left = *timeout - (Clock::now() - start);
        if (left <= Seconds(0))
          throw Failure(Status::timeout, fmt::format("no answer in {:g} s", timeout->count()));
        pollfd waiting{socket_, POLLIN, 0};
        if (poll(&waiting, 1, static_cast<int>(std::min(left.count(), 60.0) * 1000) + 1) <= 0) continue;
      }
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
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a channel to a worker");
  }
  channel_.emplace(sockets[0]);
  const Channel workers_end(sockets[1]);
  const pid_t supervisor = getpid();
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (pid_ > 0) return;

  channel_.reset();
  become_worker(supervisor);
  try {
    body(workers_end);
  } catch (...) {
    _exit(1);  // unwinding further would run the supervisor's code in this process
  }
  _exit(0);
}

std::string Process::receive(Seconds timeout) {
  if (std::optional<std::string> message = channel_->receive(timeout)) return *std::move(message);
  const int status = end();
  throw Failure(Status::crashed,
                WIFSIGNALED(status)
                    ? fmt::format("the driver's process died: {}", strsignal(WTERMSIG(status)))
                    : fmt::format("the driver ended its process with code {}", WEXITSTATUS(status)));
}

int Process::end() {
  int status = 0;
  if (pid_ <= 0) return status;
  kill(pid_, SIGKILL);
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return status;
}

}  // namespace gpucensus
