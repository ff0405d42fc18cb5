// Shows on standard error what a survey is doing.
#pragma once

#include <mutex>

#include "probe/supervisor/survey.hpp"

namespace gpucensus {

// On a terminal, a few lines that are rewritten and finally cleared; elsewhere, a line for each step.
class ProgressBoard {
 public:
  explicit ProgressBoard(std::size_t line_count);
  ProgressBoard(const ProgressBoard&) = delete;
  ProgressBoard& operator=(const ProgressBoard&) = delete;
  ~ProgressBoard();

  bool rewrites() const { return rewrites_; }

  // Any thread may call this.
  void show(std::size_t line, std::string_view text) const;

 private:
  bool rewrites_;
  mutable std::mutex mutex_;
  mutable std::vector<std::string> lines_;
};

// The one line of a survey of this machine.
class ProgressLine {
 public:
  void operator()(const Device& device, std::string_view step, double share_done) const;

 private:
  ProgressBoard board_{1};
};

}  // namespace gpucensus
