// One name for each chip, however its drivers spell it.
#pragma once

#include <string>

#include "schema/report.hpp"

namespace gpucensus {

struct Chip {
  std::string name;
  std::string vendor;
  bool vague = false;    // the report names only a family; `name` then has whatever tells its members apart
  bool desktop = false;  // sold on its own or in computers, so its host's model does not identify it
  std::string name_on_model;  // where set, replaces `name` once the host's model is known
};

Chip chip_of(const Device& device);

}  // namespace gpucensus
