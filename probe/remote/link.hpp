// A way to another machine's shell. Errors are std::runtime_error, in words for the user.
#pragma once

#include <string>
#include <vector>

#include "probe/host/run_program.hpp"

namespace gpucensus {

class Link {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  virtual std::string name() const = 0;

  // The build that runs there, by its name in `scripts/build --target`. Call it first: it connects.
  virtual std::string target() = 0;

  // Copies the program, as gpucensus, into a new folder of this name. Gives the folder's path.
  virtual std::string install(const std::string& program, const std::string& folder_name) = 0;

  // Copies a file to a path within that folder.
  virtual void upload(const std::string& file, const std::string& path) = 0;

  // The local command that runs a script in that machine's POSIX shell.
  virtual std::vector<std::string> shell(const std::string& script) const = 0;

  // Says why such a command failed if the link is the cause, and is otherwise empty.
  virtual std::string fault(const Finished& finished) const = 0;

 protected:
  // Gives what the command printed.
  std::string require(const Invocation& invocation, std::string_view purpose) const;
};

// The last lines that a failed command printed, or else its exit code.
std::string error_text(const Finished& finished);

}  // namespace gpucensus
