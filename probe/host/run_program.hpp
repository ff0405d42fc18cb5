// Runs another program and gathers what it prints.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace gpucensus {

struct Invocation {
  std::vector<std::string> words;  // the program, sought on the PATH, and its arguments
  std::string input = "/dev/null";
  bool detached = false;                             // from the terminal, so that Ctrl-C does not reach it
  std::function<void(std::string_view)> on_message;  // takes each line of standard error as it comes
  std::function<bool()> should_stop;                 // asked ten times a second; true ends the program
  std::string output_file;                           // if set, standard output goes there, however long it is
};

struct Finished {
  static constexpr int kNotFound = 127;

  int code = 0;  // as a shell gives it
  std::string output;
  std::string messages;  // the end of standard error
};

Finished run_program(const Invocation& invocation);

}  // namespace gpucensus
