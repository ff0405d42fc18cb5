// What bears on a host's speed at the moment: heat and power.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probe/host/root.hpp"

namespace gpucensus {

// Follows the GPU's sensors if one can be read, else the processor's, else the battery's.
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
