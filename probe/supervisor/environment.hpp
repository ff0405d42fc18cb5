// Keeps faults of the user's set-up from passing for faults of a driver. It works around those that it can,
// and recognises the rest.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "probe/backends/failure.hpp"

namespace gpucensus {

struct SetupProblem {
  Obstacle obstacle;
  std::string detail;
};

// The folder in which PoCL keeps and runs compiled kernels. Other drivers keep their caches beside it.
std::string usual_cache_folder();

// Why a driver could not keep and run kernels in the folder, as in "is mounted noexec". Empty if it could.
std::string cache_folder_problem(const std::string& folder);

// Whether the linker, which PoCL runs for each kernel, is in the system's folders or on the PATH.
bool has_system_linker();
bool has_linker_on_path();

// A `ulimit` so low that drivers may fail under it.
std::optional<SetupProblem> low_process_limit();

// Any `ulimit -v`. A GPU's driver reserves many gigabytes of addresses as it starts, and else finds no
// device.
std::optional<SetupProblem> address_space_limit();

class WorkerEnvironment {
 public:
  WorkerEnvironment() = default;
  WorkerEnvironment(const WorkerEnvironment&) = delete;
  WorkerEnvironment& operator=(const WorkerEnvironment&) = delete;
  ~WorkerEnvironment();

  // Call it before starting a worker. It makes a temporary cache folder if the usual one will not do.
  void prepare();

  // Call it in the worker, before the driver is loaded.
  void apply() const;

  // What in the set-up may have caused a failure, given the failure's text and what the driver printed.
  // A bad cache folder explains it only if the driver may have been using that folder.
  std::optional<SetupProblem> explain(std::string_view driver_words, bool may_use_cache) const;

 private:
  std::string temporary_cache_;
};

}  // namespace gpucensus
