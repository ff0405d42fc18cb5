// Android devices, through the adb program.
#pragma once

#include <memory>

#include "probe/remote/link.hpp"

namespace gpucensus {

// The serial number of every attached device, usable or not. A phone that is attached in several ways is
// listed once, by USB if possible.
std::vector<std::string> attached_serials();

std::unique_ptr<Link> adb_link(const std::string& serial);

}  // namespace gpucensus
