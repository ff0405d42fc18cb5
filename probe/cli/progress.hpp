// Shows on standard error what a survey is doing.
#pragma once

#include "probe/supervisor/survey.hpp"

namespace gpucensus {

// On a terminal, one line that is rewritten and finally cleared; elsewhere, a line for each workload.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void operator()(const Device& device, const WorkloadInfo& workload, std::size_t workload_count) const;

 private:
  bool rewrites_;
};

}  // namespace gpucensus
