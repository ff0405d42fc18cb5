// Opens a device in this very process, for tests and benchmarks that work below the supervisor.
#pragma once

#include <memory>
#include <string_view>

#include "probe/backends/discovery.hpp"
#include "probe/measure/workbench.hpp"

namespace gpucensus {

struct OpenDevice {
  std::shared_ptr<Backend> backend;
  std::size_t index;

  const Device& device() const { return backend->devices()[index]; }
  Workbench bench(const Settings& settings = {}) const { return bench(limits_of(device()), settings); }
  Workbench bench(const Limits& limits, Settings settings) const {
    settings.tuned_build_budget = Seconds::max();  // every shape is wanted, however busy the machine is
    return {backend->open(index), limits, settings};
  }
};

// The first device of a kind: "cuda", "opencl", "opencl-gpu" or "opencl-cpu".
inline std::optional<OpenDevice> open_device(std::string_view kind) {
  for (const Driver& driver : find_drivers()) {
    if (!kind.starts_with(name_of(driver.api))) continue;
    const std::shared_ptr<Backend> backend = load_driver(driver);
    for (std::size_t i = 0; backend && i < backend->devices().size(); ++i) {
      if (!kind.ends_with(limits_of(backend->devices()[i]).is_cpu ? "gpu" : "cpu"))
        return OpenDevice{backend, i};
    }
  }
  return std::nullopt;
}

}  // namespace gpucensus
