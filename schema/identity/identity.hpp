// Which entry of the device list a device belongs to: one API on one phone or board model with its chip,
// or on a desktop chip alone.
#pragma once

#include <optional>
#include <string>

#include "schema/identity/chip.hpp"
#include "schema/report.hpp"

namespace gpucensus {

struct Identity {
  std::string id;     // of lower-case letters, digits and dashes; ids sort as names do
  std::string group;  // shared by the GPU entries of one model and API; else the id
  std::string model;  // with its maker; empty for a chip alone
  HostKind kind = HostKind::unknown;
  Chip chip;

  // The report names the model but not its GPU, so it speaks of whichever GPU the model has.
  bool unplaced = false;
};

Identity identify(const Host& host, const Device& device);

// The maker of the host's GPU, where the host's own names tell it. Otherwise empty.
std::string_view vendor_of_host(const Host& host);

// For a report that found no GPU. Only a phone or board of a known model has an entry without one.
std::optional<Identity> identify_model(const Host& host, Api api);

}  // namespace gpucensus
