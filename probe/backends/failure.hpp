// The ways in which a driver, or work on one of its devices, ends without an answer.
#pragma once

#include <stdexcept>
#include <string>

#include "schema/report.hpp"

namespace gpucensus {

// Ends one workload with a status other than ok.
class Failure : public std::runtime_error {
 public:
  Failure(Status status, const std::string& detail) : std::runtime_error(detail), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

// Says nothing against the device, and a smaller size may still fit.
class OutOfMemory : public Failure {
 public:
  explicit OutOfMemory(const std::string& detail) : Failure(Status::skipped, "out of memory: " + detail) {}
};

// A launch was refused for the size of its groups. The kernel's limit is now lower, so a new plan may pass.
class GroupRefused : public Failure {
 public:
  explicit GroupRefused(const std::string& detail) : Failure(Status::error, detail) {}
};

// A driver that yields no device.
class DriverUnavailable : public std::runtime_error {
 public:
  DriverUnavailable(RuntimeStatus status, const std::string& detail)
      : std::runtime_error(detail), status_(status) {}
  RuntimeStatus status() const { return status_; }

 private:
  RuntimeStatus status_;
};

}  // namespace gpucensus
