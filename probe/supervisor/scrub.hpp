// The one place where text from drivers is made fit to publish.
#pragma once

#include <string>
#include <vector>

#include "schema/report.hpp"

namespace gpucensus {

// What a report must not tell.
struct Secrets {
  std::vector<std::string> folders;
  std::vector<std::string> hosts;
  std::vector<std::string> users;
};

Secrets own_secrets();

// Takes those, private paths, UUIDs and network addresses out of every detail, name and property.
void scrub(Report& report, const Secrets& secrets = own_secrets());

// Cuts names and lists to the report's limits.
void fit_to_report(Device& device);

}  // namespace gpucensus
