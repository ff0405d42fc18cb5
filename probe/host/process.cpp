// Forks, kills and reaps child processes.
#include "probe/host/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <system_error>

namespace gpucensus {

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
  reader.reset(ends[0]);
  writer.reset(ends[1]);
  fcntl(reader.get(), F_SETFL, O_NONBLOCK);
}

std::string Pipe::read_available() {
  char bytes[65536];  // a pipe's usual capacity
  const ssize_t count = read(reader.get(), bytes, sizeof bytes);
  if (count == 0) reader.reset();
  return {bytes, static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

ChildProcess::ChildProcess(const std::function<void()>& body) {
  const pid_t parent = getpid();
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no wait status would be kept
  std::fflush(nullptr);
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (id_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  try {
    body();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    _exit(1);
  } catch (...) {
    _exit(1);  // unwinding further would run the parent's code in this process
  }
  _exit(0);
}

ChildProcess::~ChildProcess() {
  kill();
  wait(std::chrono::seconds(
      5));  // a process that is stuck in a kernel driver dies only when that call returns
}

void ChildProcess::kill() const {
  if (wait_status_) return;
  ::kill(id_, SIGKILL);
  ::kill(-id_, SIGKILL);
}

std::optional<int> ChildProcess::wait(std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!wait_status_) {
    // The child is reaped only after its group is killed, so that its number cannot pass to another group.
    siginfo_t ended{};
    if (waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) {
      kill();
      waitpid(id_, &wait_status_.emplace(), 0);
    } else if (std::chrono::steady_clock::now() >= deadline) {
      break;
    } else {
      usleep(200);
    }
  }
  return wait_status_;
}

void replace_process(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  execvp(pointers[0], pointers.data());
}

}  // namespace gpucensus
