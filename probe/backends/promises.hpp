// Which optional behaviour a device's API and properties promise. A check holds a driver to no more than
// this.
#pragma once

#include <string>

#include "schema/report.hpp"

namespace gpucensus {

struct Promises {
  // OpenCL's embedded profile allows larger errors, flushes the smallest halves to zero and leaves the
  // filtering of float images undefined. It alone may lack the next four.
  bool embedded_profile = false;
  bool rounds_to_nearest = true;  // otherwise floats are rounded toward zero
  bool infinities = true;         // and NaNs
  bool base_atomics = true;       // add, subtract and exchange
  bool extended_atomics = true;   // minimum, maximum and the bitwise ones

  bool subgroups = false;
  std::string subgroup_shuffle;  // the name of that function, or empty if there is none
};

Promises promises_of(const Device& device);

}  // namespace gpucensus
