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

// Removes the secrets, private paths, UUIDs and network addresses from every detail, name and property. The
// label stays as it is, because its owner chose to publish it.
void scrub(Report& report, const Secrets& secrets = own_secrets());

// Cuts names and lists to the report's limits.
void fit_to_report(Device& device);

}  // namespace gpucensus
