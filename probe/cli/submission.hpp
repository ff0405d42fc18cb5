// Submits a report for a command, and leaves the user a way to send it later if that fails.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probe/cli/command.hpp"
#include "probe/submit/registry_client.hpp"

namespace gpucensus {

// An option whose value is a registry's address. A bad address or submit token is a usage error at once.
Option registry_option(std::string name, std::string help, std::optional<RegistryClient>& client,
                       Count count = Count::optional);

// Prints the command that submits these files.
void print_resubmit_command(const std::vector<std::string>& files, const RegistryClient& client);

// Submits a report that is in `file`, or else saves it first and removes that copy once it is accepted.
// On failure it prints the cause and how to send the report later, and returns nothing.
std::optional<Receipt> submit_or_keep(const Report& report, const RegistryClient& client,
                                      const std::optional<std::string>& file);

}  // namespace gpucensus
