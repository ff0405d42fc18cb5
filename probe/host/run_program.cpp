// Starts a program and reads both of its outputs until it ends.
#include "probe/host/run_program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "probe/host/process.hpp"

namespace gpucensus {
namespace {

ChildProcess start_program(const Invocation& invocation, const Pipe& output, const Pipe& messages) {
  return ChildProcess([&] {
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // so that ssh can put the terminal back in order
    if (invocation.detached) setsid();
    dup2(open(invocation.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    const std::string& file = invocation.output_file;
    dup2(file.empty() ? output.writer.get()
                      : open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
         STDOUT_FILENO);
    dup2(messages.writer.get(), STDERR_FILENO);
    replace_process(invocation.words);
    _exit(Finished::kNotFound);
  });
}

}  // namespace

Finished run_program(const Invocation& invocation) {
  constexpr std::size_t kMostOutput = std::size_t{16} << 20;  // twice the largest report
  constexpr std::size_t kMostMessages = 4096;
  Pipe output;
  Pipe messages;
  ChildProcess child = start_program(invocation, output, messages);
  output.writer.reset();
  messages.writer.reset();

  Finished finished;
  std::string line;
  const auto read_more = [&] {
    const std::string printed = output.read_available();
    const std::string told = messages.read_available();
    finished.output += printed;
    keep_end(finished.messages += told, kMostMessages);
    for (const char c : invocation.on_message ? told : std::string()) {
      if (c != '\n' && line.size() < kMostMessages) line += c;
      if (c == '\n') invocation.on_message(std::exchange(line, {}));
    }
    return finished.output.size() <= kMostOutput && !(printed.empty() && told.empty());
  };
  // The pipes may never close, because adb and ssh leave servers behind that hold them open.
  std::optional<int> status;
  while (!(status = child.wait())) {
    pollfd waiting[] = {{output.reader.get(), POLLIN, 0}, {messages.reader.get(), POLLIN, 0}};
    poll(waiting, 2, output.reader.get() < 0 ? 1 : 100);
    read_more();
    if (finished.output.size() > kMostOutput || (invocation.should_stop && invocation.should_stop()))
      child.kill();
  }
  while (read_more()) continue;
  finished.code = WIFSIGNALED(*status) ? 128 + WTERMSIG(*status) : WEXITSTATUS(*status);
  return finished;
}

}  // namespace gpucensus
