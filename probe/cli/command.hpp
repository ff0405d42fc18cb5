// A command of the probe: its options as a table, and what it does. main.cpp alone knows the parser.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpucensus {

// Exits with 2. So does std::invalid_argument; any other exception exits with 1.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

inline int exit_code_for(const std::exception& error) {
  return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
}

// `rest` takes every word after `--`, exactly as it is.
enum class Count { optional, required, any, at_least_one, rest };

struct Option {
  std::string names;       // "-o,--output", or "REPORT" for a positional argument
  std::string value_name;  // empty for a flag or a positional argument
  std::string help;
  std::function<void(const std::string&)> take;  // called for each value; may throw UsageError
  Count count = Count::optional;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<int()> run;          // gives the exit code; it keeps alive whatever the options write to
  std::vector<Command> subcommands;  // in place of the options and `run`
};

template <class Target>
auto store(Target& target) {
  return [&target](const std::string& value) { target = value; };
}

inline auto append(std::vector<std::string>& target) {
  return [&target](const std::string& value) { target.push_back(value); };
}

inline auto set(bool& flag) {
  return [&flag](const std::string&) { flag = true; };
}

}  // namespace gpucensus
