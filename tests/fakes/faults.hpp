// What a fake driver is to get wrong: the lines KEY=VALUE of the file LIBRARY.faults.
#pragma once

#include <optional>
#include <string>

#pragma GCC visibility push(hidden)
namespace fake {

std::optional<std::string> fault(const std::string& key);
std::optional<double> fault_number(const std::string& key);

// Notes "PID STEP" in the file that `log` names, then does what the key STEP says:
//   crash, hang     as they sound; a hanging driver has a child process too
//   spin            hangs while keeping a core busy
//   abort, exit     after printing `message`
//   kill            as the kernel does when memory runs out
//   a number        is given back, as an error code
// With `only` set, the fault strikes only where `source` holds that text.
int reach(const std::string& step, const std::string& source = {});

}  // namespace fake
#pragma GCC visibility pop
