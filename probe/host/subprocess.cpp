// Forks a program and reads both of its outputs until it ends.
#include "probe/host/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>

namespace gpucensus {
namespace {

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    fcntl(ends_[0], F_SETFL, O_NONBLOCK);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { std::ranges::for_each(ends_, close); }

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_writer() { close(std::exchange(ends_[1], -1)); }

  // What has come so far.
  std::string drain() {
    std::string bytes(std::size_t{1} << 16, '\0');
    const ssize_t count = read(ends_[0], bytes.data(), bytes.size());
    if (count == 0) close(std::exchange(ends_[0], -1));
    bytes.resize(std::max<ssize_t>(count, 0));
    return bytes;
  }

 private:
  std::array<int, 2> ends_{};
};

pid_t start_program(const Invocation& invocation, const Pipe& output, const Pipe& messages) {
  std::vector<char*> words;
  words.reserve(invocation.words.size() + 1);
  for (const std::string& word : invocation.words) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no wait status would be kept
  const pid_t pid = fork();
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + invocation.words[0]);
  if (pid > 0) return pid;

  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (invocation.detached) setsid();
  dup2(open(invocation.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output.writer(), STDOUT_FILENO);
  dup2(messages.writer(), STDERR_FILENO);
  execvp(words[0], words.data());
  _exit(Finished::kNotFound);
}

}  // namespace

Finished run_program(const Invocation& invocation) {
  constexpr std::size_t kMostOutput = std::size_t{16} << 20;
  constexpr std::size_t kMostMessages = 4096;
  Pipe output;
  Pipe messages;
  const pid_t pid = start_program(invocation, output, messages);
  output.close_writer();
  messages.close_writer();

  Finished finished;
  std::string line;
  const auto gather = [&] {
    const std::string printed = output.drain();
    const std::string told = messages.drain();
    finished.output += printed;
    finished.messages += told;
    finished.messages.erase(0, finished.messages.size() - std::min(finished.messages.size(), kMostMessages));
    for (const char c : invocation.on_message ? told : std::string()) {
      if (c != '\n' && line.size() < kMostMessages) line += c;
      if (c == '\n') invocation.on_message(std::exchange(line, {}));
    }
    return finished.output.size() <= kMostOutput && !(printed.empty() && told.empty());
  };
  // Not until the pipes close: adb and ssh leave servers behind that hold them open.
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    pollfd waiting[] = {{output.reader(), POLLIN, 0}, {messages.reader(), POLLIN, 0}};
    poll(waiting, 2, output.reader() < 0 ? 1 : 100);
    gather();
    if (finished.output.size() > kMostOutput || (invocation.gives_up && invocation.gives_up())) {
      kill(pid, SIGKILL);
    }
  }
  while (gather()) continue;
  finished.code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return finished;
}

}  // namespace gpucensus
