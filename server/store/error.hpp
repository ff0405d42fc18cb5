// A failure of the registry's database or of another file that it writes.
#pragma once

#include <stdexcept>
#include <string>

namespace gpucensus::store {

class Error : public std::runtime_error {
 public:
  enum class Kind { full, busy, other };
  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// Explains a failed write to `path` by its errno, and says what to do where space ran out.
Error write_error(const std::string& path, int error_number);

}  // namespace gpucensus::store
