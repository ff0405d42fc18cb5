// Reads a fake's faults, and commits those that any driver could have.
#include "tests/fakes/faults.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <fstream>
#include <map>

namespace fake {
namespace {

std::map<std::string, std::string> read_faults() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&read_faults), &self);
  std::map<std::string, std::string> faults;
  std::ifstream file(std::string(self.dli_fname) + ".faults");
  for (std::string key, value; std::getline(file, key, '=') && std::getline(file, value);)
    faults[key] = value;
  return faults;
}

void note(const std::string& step) {
  if (const auto log = fault("log"))
    std::ofstream(*log, std::ios::app) << std::to_string(getpid()) + ' ' + step + '\n';
}

// PoCL's LLVM would swallow the signal.
void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::optional<std::string> fault(const std::string& key) {
  static const std::map<std::string, std::string> faults = read_faults();
  const auto found = faults.find(key);
  return found == faults.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> fault_number(const std::string& key) {
  const std::string text = fault(key).value_or("");
  double number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

int reach(const std::string& step, const std::string& source) {
  note(step);
  const auto action = fault(step);
  if (!action || source.find(fault("only").value_or("")) == std::string::npos) return 0;
  if (action == "abort" || action == "exit")
    std::fprintf(stderr, "%s\n", fault("message").value_or("").c_str());
  if (action == "crash") die_of(SIGSEGV);
  if (action == "abort") die_of(SIGABRT);
  if (action == "kill") die_of(SIGKILL);
  if (action == "exit") _exit(0);
  while (action == "spin") getppid();
  if (action == "hang") {
    note(fork() == 0 ? "child" : "hanging");
    sleep(600);
    _exit(1);
  }
  return static_cast<int>(fault_number(step).value());
}

}  // namespace fake
