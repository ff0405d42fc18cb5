// `submit`: sends saved reports to a registry, and prints the address of each.
#include <fmt/core.h>

#include <memory>

#include "probe/cli/submission.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/files/files.hpp"

namespace gpucensus {
namespace {

void print_receipt(const Receipt& receipt) {
  if (receipt.is_repeat) print_error("the registry already has this report");
  print(receipt.url + '\n');
}

// A bad file does not hold up the others, but a fault of the registry ends the attempt.
int submit_files(const std::vector<std::string>& files, const RegistryClient& client) {
  int code = 0;
  for (auto file = files.begin(); file != files.end(); ++file) {
    try {
      print_receipt(client.submit(read_report(*file)));
    } catch (const RegistryError& error) {
      print_error(fmt::format("cannot submit {} to {}: {}", *file, client.url().text(), error.what()));
      code = 1;
      if (error.blame() == RegistryError::Blame::report) continue;
      print_resubmit_command({file, files.end()}, client);
      break;
    } catch (const std::runtime_error& error) {
      print_error(error.what());
      code = 1;
    }
  }
  return code;
}

int submit_piped(const RegistryClient& client) {
  const auto receipt = submit_or_keep(read_report("-"), client, {});
  if (receipt) print_receipt(*receipt);
  return receipt ? 0 : 1;
}

}  // namespace

Command submit_command() {
  const auto files = std::make_shared<std::vector<std::string>>();
  const auto client = std::make_shared<std::optional<RegistryClient>>();
  return {
      "submit",
      "Send saved reports to a registry",
      {{"FILE", "", "A report's file, or - alone for standard input", append(*files), Count::at_least_one},
       registry_option("--to", "The registry. A submit token is read from GPUCENSUS_TOKEN", *client,
                       Count::required)},
      [=] {
        return *files == std::vector<std::string>{"-"} ? submit_piped(**client)
                                                       : submit_files(*files, **client);
      }};
}

}  // namespace gpucensus
