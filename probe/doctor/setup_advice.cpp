// Names the faults of the user's set-up that would otherwise look like a driver's.
#include <fmt/core.h>

#include "probe/doctor/advice.hpp"
#include "probe/supervisor/environment.hpp"

namespace gpucensus {

Advice advise_on_obstacle(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::none:
      break;
    case Obstacle::memory:
      return {"Memory ran out. Close other programs, or raise the container's limit.", "free -h"};
    case Obstacle::nvrtc:
      return {
          "The kernels need the NVRTC of a CUDA release that the driver supports. JetPack has it in "
          "cuda-nvrtc-VERSION.",
          "apt search --names-only nvrtc"};
    case Obstacle::cache_folder:
      return {
          "Drivers have no folder for compiled kernels. Name one that is writable, has room and is not "
          "mounted noexec.",
          "export XDG_CACHE_HOME=FOLDER TMPDIR=FOLDER"};
    case Obstacle::disk_space:
      return {"A disk is full, or this user's quota is used up.", "df -h ~ /tmp"};
    case Obstacle::linker:
      return {"PoCL needs the linker `ld`, which is not installed.", "sudo apt install binutils"};
    case Obstacle::process_limit: {
      const std::optional<SetupProblem> limit =
          low_process_limit() ? low_process_limit() : address_space_limit();
      return {fmt::format("{}, which may be too little for a driver. Raise the limit.",
                          limit ? limit->detail : "`ulimit` restricts this process"),
              "ulimit -a"};
    }
  }
  return {};
}

std::vector<Advice> advise_on_setup(const Root& root) {
  std::vector<Advice> all;
  if (low_process_limit()) all.push_back(advise_on_obstacle(Obstacle::process_limit));
  if (root.is_android()) return all;  // a phone's drivers need neither a cache folder nor a linker
  const std::string folder = usual_cache_folder();
  if (const std::string problem = cache_folder_problem(folder); !problem.empty()) {
    all.push_back(
        {fmt::format("The folder for compiled kernels, {}, {}. The probe tries a temporary one, but other "
                     "programs may fail.",
                     folder, problem),
         environment("POCL_CACHE_DIR").empty() ? "export XDG_CACHE_HOME=FOLDER" : "unset POCL_CACHE_DIR"});
  }
  if (!has_linker_on_path() && has_system_linker()) {
    all.push_back(
        {"The PATH does not lead to the linker `ld`. The probe finds it anyway, but PoCL fails in other "
         "programs.",
         "export PATH=\"/usr/bin:/bin${PATH:+:$PATH}\""});
  }
  return all;
}

}  // namespace gpucensus
