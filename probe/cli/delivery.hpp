// Where a finished report goes: the terminal, standard output as JSON, a file, a registry.
#pragma once

#include <optional>

#include "probe/cli/command.hpp"
#include "probe/cli/report_view.hpp"
#include "probe/submit/registry_client.hpp"

namespace gpucensus {

struct Delivery {
  bool json = false;
  std::optional<std::string> output;
  std::optional<RegistryClient> registry;
};

// Adds --json, -o and --submit.
void add_delivery_options(std::vector<Option>& options, Delivery& delivery);

// Before the survey. A report that is to be saved or sent then outlives a reader that leaves, such as `head`.
void prepare(const Delivery& delivery);

// Does all that was asked even if one part fails, and gives the exit code.
int deliver(const Report& report, const Delivery& delivery, Listing listing, std::size_t first_number = 0);

}  // namespace gpucensus
