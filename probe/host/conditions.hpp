// The host's temperature and power source, which affect its speed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probe/host/root.hpp"

namespace gpucensus {

// Reads the GPU's sensors if there are any, and otherwise the processor's or the battery's.
class Thermometer {
 public:
  explicit Thermometer(Root root = {});

  // The hottest of them, in degrees Celsius.
  std::optional<double> read() const;

 private:
  Root root_;
  std::vector<std::string> sensors_;
};

std::optional<bool> is_on_battery(const Root& root);

}  // namespace gpucensus
