// Runs the user's program under the layer, and reads what the layer recorded.
#pragma once

#include <filesystem>

#include "probe/layer/record.hpp"

namespace gpucensus {

struct SpooledLaunch {
  RecordedLaunch launch;
  std::filesystem::path folder;
};

struct ProgramRecord {
  std::string failure;  // how the program ended, unless it succeeded or the user stopped it
  bool layer_loaded = false;
  std::vector<SpooledLaunch> launches;  // in the order in which they were made
  std::vector<LeftOut> left_out;
};

// Throws std::runtime_error, which says where it looked.
std::filesystem::path find_layer();

// The program shares the probe's standard streams. Throws std::runtime_error if it cannot be started.
ProgramRecord record_program(const std::vector<std::string>& words, const std::filesystem::path& layer,
                             const std::filesystem::path& spool, const CaptureLimits& limits);

}  // namespace gpucensus
