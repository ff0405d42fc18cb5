// What the supervisor and a worker say to each other.
//
// A new worker sends a LoadFailure for each place that fails, and then a DeviceList. After that it takes one
// Request at a time, sends any number of Activity messages, and ends with the task's Answer or with Failed.
// A new kind of task is a struct here, a line in messages.cpp and a `perform` in worker.cpp.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "probe/backends/load_failure.hpp"
#include "probe/backends/phase.hpp"
#include "probe/suite/outcome.hpp"

namespace gpucensus {

struct DeviceList {
  std::vector<Device> devices;
};

struct Failed {
  Status status = Status::error;
  Obstacle obstacle = Obstacle::none;
  std::string detail;
  std::string log;  // of a LoggedFailure
};

struct LateProperties {
  Device device;  // only its properties are set
};

struct Measured {
  Result result;
  double build_seconds = 0;
};

struct PngFile {
  std::string bytes;
};

using Reply =
    std::variant<LoadFailure, DeviceList, Activity, Failed, LateProperties, Measured, PngFile, TestOutcome>;

struct ReadLateProperties {
  using Answer = LateProperties;
};

struct RunWorkload {
  using Answer = Measured;
  std::string workload;
};

// One stretch of a sustained load.
struct RunStretch {
  using Answer = Measured;
  std::string workload;
  double seconds = 0;
};

// The picture is among the worker's inputs.
struct FilterPicture {
  using Answer = PngFile;
  std::string workload;
};

// The suite is among the worker's inputs.
struct RunTest {
  using Answer = TestOutcome;
  std::size_t index = 0;
  TestMode mode = TestMode::timed;
  std::string digest;  // which the test must still have, or empty
  bool wants_outputs = false;
};

using Task = std::variant<ReadLateProperties, RunWorkload, RunStretch, FilterPicture, RunTest>;

struct Request {
  std::size_t device = 0;
  Task task;
  SkippedSteps skipped;
};

std::string encode_request(const Request& request);
std::string encode_reply(const Reply& reply);

Request decode_request(std::string_view bytes);
// Throws a Failure if the reply holds what no report may hold.
Reply decode_reply(std::string_view bytes);

}  // namespace gpucensus
