// Where a finished report goes: the terminal, standard output as JSON, a file, a registry.
#pragma once

#include <optional>

#include "probe/cli/command.hpp"
#include "probe/cli/report_view.hpp"
#include "probe/submit/registry_client.hpp"

namespace gpucensus {

struct Delivery {
  std::string label;
  bool json = false;
  std::optional<std::string> output;
  std::optional<RegistryClient> registry;
};

// Adds --label, --json, -o and --submit.
void add_delivery_options(std::vector<Option>& options, Delivery& delivery);

// Call it before the survey, so that a report is still saved or sent if a reader such as `head` leaves early.
void survive_closed_pipe(const Delivery& delivery);

// Does all that was asked even if one part fails, and gives the exit code.
int deliver(Report report, const Delivery& delivery, Listing listing, std::size_t first_number = 0);

}  // namespace gpucensus
