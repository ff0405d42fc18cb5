// An open device with all that workloads share on it: programs, memory and timing.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "probe/backends/backend.hpp"
#include "probe/backends/limits.hpp"
#include "probe/measure/buffer_pool.hpp"
#include "probe/measure/build_record.hpp"
#include "probe/measure/kernel_source.hpp"
#include "probe/measure/sampling.hpp"

namespace gpucensus {

struct Settings {
  std::optional<Extent> image_size;  // time image workloads at this size, not one that fits the device
  std::optional<Extent> resize_to;   // the target of `resize`, in place of two thirds of each side
  std::optional<std::array<float, 25>> weights;  // of `convolve5`, row by row
  bool check_everything = false;                 // compare every element of a large output, not a sample
  Seconds tuned_build_budget = std::chrono::seconds(10);  // for each kernel file
  std::span<const EmbeddedFile> files = kernel_files();
};

class Workbench {
 public:
  Workbench(std::unique_ptr<Session> session, const Limits& limits, const Settings& settings = {});

  Session& session() { return *session_; }
  const Limits& limits() const { return limits_; }
  const Settings& settings() const { return settings_; }

  // The text of NAME.cl as the compiler gets it.
  std::string source(const std::string& name) const;

  // Builds NAME.cl once for each list of defines (NAME=VALUE, separated by spaces) and of shapes. Other
  // shapes are left out.
  Program& program(const std::string& name, const std::string& defines = {},
                   const std::vector<Extent>& shapes = {});
  // The time that all successful builds have taken.
  Seconds build_time() const { return build_time_; }
  BuildRecord& build_record(const std::string& name);

  // The most that one array may take. A problem may hold three of that size.
  std::size_t array_budget_bytes() const { return array_budget_bytes_; }
  BufferPool& buffers() { return buffers_; }

  // Gives a block of at least that size. There is only one, so a larger request frees the block given before.
  PinnedMemory& pinned(std::size_t size_bytes);

  // Runs `step` that many times and waits for the device.
  Timing time(int repeats, const std::function<void()>& step);

  // The time that the smallest request takes to reach the device and come back, as it was last measured.
  Seconds round_trip();
  void measure_round_trip();

  // Whether the last workload was still disturbed after its retries, which are then not worth repeating.
  bool contention_persists = false;

  // Keeps the device busy with `step` until its clock is up. This takes longer after a longer pause.
  void warm_up(Seconds step_time, const std::function<void()>& step);

 private:
  using Clock = std::chrono::steady_clock;

  std::unique_ptr<Session> session_;
  Limits limits_;
  Settings settings_;
  std::size_t array_budget_bytes_;
  BufferPool buffers_;
  std::unique_ptr<PinnedMemory> pinned_;
  std::map<std::string, std::unique_ptr<Program>> programs_;
  std::map<std::string, BuildRecord> build_records_;
  std::optional<Seconds> round_trip_;
  Seconds build_time_{};
  Seconds warm_up_owed_;
  Clock::time_point last_busy_ = Clock::now();
};

}  // namespace gpucensus
