// Made-up reports for the tests of votes and verdicts.
#pragma once

#include <fmt/core.h>

#include "schema/evidence/entry.hpp"
#include "schema/time.hpp"

namespace gpucensus::made_up {

inline Result result(std::string_view workload, Status status = Status::ok, double value = 100) {
  Result made{
      .workload = std::string(workload), .revision = find_workload(workload)->revision, .status = status};
  if (status == Status::ok) made.value = value;
  return made;
}

// The core workloads pass, unless `others` has a result for them.
inline std::vector<Result> core_with(std::vector<Result> others = {}) {
  for (const std::string_view workload : kCoreWorkloads) {
    if (std::ranges::count(others, workload, &Result::workload) == 0) others.push_back(result(workload));
  }
  return others;
}

inline const Host kBoard{.kind = HostKind::board, .maker = "Radxa", .model = "ROCK 5B"};

inline Host phone(const std::string& build, const std::string& date = {}) {
  return {.kind = HostKind::phone,
          .maker = "Google",
          .model = "Pixel 7",
          .os = "Android",
          .os_version = "14",
          .os_build = build,
          .os_build_date = date};
}

// Each is created a minute after the one before it.
inline Report report(std::vector<Result> results, const std::string& driver = "1.0",
                     const Host& host = kBoard) {
  static int count = 0;
  ++count;
  return {.id = fmt::format("00000000-0000-4000-8000-{:012}", count),
          .created = rfc3339(1'700'000'000 + 60 * count),
          .source = {"gpucensus"},
          .host = host,
          .runtimes = {{Api::opencl, RuntimeStatus::ok}},
          .devices = {
              {.name = "Mali-G610", .driver = driver, .app_loadable = true, .results = std::move(results)}}};
}

// Reports as a registry has received them.
struct Inbox {
  // A submitter whose name begins with "token" is trusted.
  void send(const std::string& submitter, const Report& sent, std::int64_t received = 1'900'000'000) {
    std::ranges::move(runs_of(sent, {submitter, submitter.starts_with("token"), received}),
                      std::back_inserter(runs));
  }
  EntryPtr entry() const { return entries_of(runs).at(0); }

  std::vector<Run> runs;
};

}  // namespace gpucensus::made_up
