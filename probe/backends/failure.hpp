// The ways in which work on a device ends without a result.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "schema/report.hpp"

namespace gpucensus {

// What this machine lacks, when a failure is no fault of the driver's.
enum class Obstacle { none, memory, nvrtc, cache_folder, disk_space, linker, process_limit };

// Ends one workload with a status other than ok.
class Failure : public std::runtime_error {
 public:
  Failure(Status status, const std::string& detail, Obstacle obstacle = Obstacle::none)
      : std::runtime_error(detail), status_(status), obstacle_(obstacle) {}
  Status status() const { return status_; }
  Obstacle obstacle() const { return obstacle_; }

 private:
  Status status_;
  Obstacle obstacle_;
};

// This is no evidence against the device, and a smaller size may still fit.
class OutOfMemory : public Failure {
 public:
  explicit OutOfMemory(const std::string& detail)
      : Failure(Status::skipped, "out of memory: " + detail, Obstacle::memory) {}
};

// A failure of a user's test. The log may quote the user's source, so it never enters a report.
class LoggedFailure : public Failure {
 public:
  LoggedFailure(Status status, const std::string& detail, const std::string& log,
                Obstacle obstacle = Obstacle::none)
      : Failure(status, detail, obstacle), log_(log.substr(0, std::min(log.find('\0'), kLongestLog))) {}
  const std::string& log() const { return log_; }

 private:
  static constexpr std::size_t kLongestLog = 32768;
  std::string log_;
};

// A launch was refused for the size of its groups. The kernel's limit is now lower, so a new plan may pass.
class GroupRefused : public Failure {
 public:
  explicit GroupRefused(const std::string& detail) : Failure(Status::error, detail) {}
};

}  // namespace gpucensus
