// The layer's side of the spool folder, which all the threads and processes of a capture write to.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>

#include "probe/layer/record.hpp"
#include "probe/layer/sources.hpp"

namespace gpucensus::layer {

std::string text_id(const std::string& text);

// Throws Unrecordable.
void save(const std::filesystem::path& path, const std::string& bytes);

class Spool {
 public:
  explicit Spool(std::filesystem::path folder);

  bool wants(const std::string& kernel) const;

  // Makes the launch's folder, unless a like launch has one. Throws Unrecordable beyond a limit.
  std::optional<std::filesystem::path> claim(const RecordedLaunch& launch, const Unit& source);

  // Removes a claimed folder, so that a later launch may take its place.
  void give_up(const std::filesystem::path& launch_folder);

  void leave_out(const LeftOut& what);

 private:
  std::filesystem::path folder_;
  CaptureLimits limits_;
  std::mutex mutex_;
  std::set<std::string> known_;  // ids that are in the folder, to spare a look at it
};

}  // namespace gpucensus::layer
