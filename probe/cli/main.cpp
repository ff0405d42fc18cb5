// Parses the command line and runs one command.
#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "probe/cli/command.hpp"
#include "probe/cli/terminal.hpp"

namespace gpucensus {

// Each has a function NAME_command in this folder. The first is the default.
// clang-format off
#define GPUCENSUS_COMMANDS(C) \
  C(run) C(info) C(doctor) C(workloads) C(apply) C(show) C(compare) C(check) C(import) C(submit) C(withdraw) \
  C(adb) C(ssh) C(suite) C(capture)
// clang-format on

#define DECLARE(name) Command name##_command();
GPUCENSUS_COMMANDS(DECLARE)

namespace {

// A worker's channel would take the number of a closed stream, and what is printed would land in it.
void hold_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void declare(CLI::App& parser, const Option& option) {
  if (option.count == Count::rest) {
    parser.footer("End with `" + option.names + "`: " + option.help);
    return;
  }
  const bool positional = !option.names.starts_with('-');
  if (!positional && option.value_name.empty()) {
    parser.add_flag_callback(option.names, [&option] { option.take({}); }, option.help);
    return;
  }
  const auto take_all = [&option](const CLI::results_t& values) {
    std::ranges::for_each(values, option.take);
    return true;
  };
  CLI::Option* added = parser.add_option(option.names, take_all, option.help)->type_name(option.value_name);
  added->required(option.count == Count::required || option.count == Count::at_least_one);
  if (option.count == Count::any || option.count == Count::at_least_one) {
    added->expected(1, -1)->allow_extra_args(positional)->take_all();
  }
}

void declare(CLI::App& parser, const std::vector<Command>& commands) {
  parser.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* its_parser = parser.add_subcommand(command.name, command.summary)->footer("");
    for (const Option& option : command.options) declare(*its_parser, option);
    if (!command.subcommands.empty()) declare(*its_parser, command.subcommands);
  }
}

// These words never reach the parser, which would read `[a,b]` as a list.
void take_rest(const Command& command, std::vector<std::string>& words) {
  const auto option = std::ranges::find(command.options, Count::rest, &Option::count);
  const auto dashes = std::ranges::find(words, "--");
  if (option == command.options.end() || dashes == words.end()) return;
  std::for_each(dashes + 1, words.end(), option->take);
  words.erase(dashes, words.end());
}

int dispatch(std::vector<std::string> words) {
#define LIST(name) name##_command(),
  const std::vector<Command> commands{GPUCENSUS_COMMANDS(LIST)};
  CLI::App parser("Finds out where GPU compute code runs correctly, and how fast.", "gpucensus");
  parser.set_version_flag("--version", "gpucensus " GPUCENSUS_VERSION);
  parser.footer("With no command, `run` is meant: see `gpucensus run --help` for its options.");
  declare(parser, commands);

  if (words.empty() ||
      (words[0].starts_with('-') && words[0] != "-h" && words[0] != "--help" && words[0] != "--version")) {
    words.insert(words.begin(), commands.front().name);
  }
  const auto chosen = std::ranges::find(commands, words[0], &Command::name);
  if (chosen == commands.end() && !words[0].starts_with('-')) {
    throw UsageError("there is no command '" + words[0] + "'; `gpucensus --help` lists them");
  }
  if (chosen != commands.end()) take_rest(*chosen, words);
  try {
    std::ranges::reverse(words);
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return parser.exit(error);
    throw UsageError(std::string(error.what()) + "; see `gpucensus " +
                     (chosen == commands.end() ? "" : chosen->name + " ") + "--help`");
  }
  for (const Command& subcommand : chosen->subcommands) {
    if (parser.get_subcommand(chosen->name)->got_subcommand(subcommand.name)) return subcommand.run();
  }
  return chosen->run();
}

}  // namespace
}  // namespace gpucensus

int main(int count, char** words) {
  gpucensus::hold_standard_streams();
  try {
    return gpucensus::dispatch({words + 1, words + count});
  } catch (const std::exception& error) {
    gpucensus::print_error(error.what());
    return gpucensus::exit_code_for(error);
  }
}
