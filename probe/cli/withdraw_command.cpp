// `withdraw`: deletes a report from the registry that it was submitted to.
#include <fmt/core.h>

#include <memory>

#include "probe/cli/submission.hpp"
#include "probe/cli/terminal.hpp"

namespace gpucensus {

Command withdraw_command() {
  struct State {
    std::string id;
    std::optional<RegistryClient> client;
    std::optional<std::string> token;
  };
  const auto state = std::make_shared<State>();
  return {"withdraw",
          "Delete a report that you submitted",
          {{"ID", "", "The report's id, or the address of its page", store(state->id), Count::required},
           registry_option("--from", "The registry", state->client, Count::required),
           {"--token", "TOKEN", "The delete token, if the report was not submitted from this account",
            store(state->token)}},
          [state] {
            const std::string id = state->id.substr(state->id.rfind('/') + 1);
            try {
              state->client->withdraw(id, state->token);
            } catch (const RegistryError& error) {
              print_error(fmt::format("cannot withdraw {} from {}: {}", id, state->client->url().text(),
                                      error.what()));
              return 1;
            }
            print_error(fmt::format("withdrew {}", id));
            return 0;
          }};
}

}  // namespace gpucensus
