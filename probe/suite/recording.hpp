// Writes a suite's expected outputs from what one device gives.
#pragma once

#include <set>

#include "probe/suite/replay.hpp"

namespace gpucensus {

class Recording {
 public:
  // Without `replace`, only the outputs that are missing are written.
  Recording(Suite suite, bool replace);

  // The tests that have an output to write.
  const Suite& suite() const { return suite_; }

  using OnRecorded =
      std::function<void(const Device&, const TestOutcome&, const std::vector<std::string>& written)>;

  // Where tests share a file, the first that passes writes it, and the others must agree. Throws
  // InvalidSuite, and what replay_suite throws.
  void run(ReplayOptions options, const OnRecorded& on_recorded) const;

 private:
  Suite suite_;
  std::set<std::filesystem::path> wanted_;
};

}  // namespace gpucensus
