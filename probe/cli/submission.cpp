// Keeps a report on disk until a registry has it.
#include "probe/cli/submission.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "probe/cli/terminal.hpp"
#include "probe/files/files.hpp"
#include "probe/host/shell.hpp"

namespace gpucensus {
namespace {

namespace fs = std::filesystem;

// A file that can be read again later, unlike a pipe or /dev/stdout.
bool is_lasting(const std::string& file) {
  std::error_code ignored;
  return file != "-" && !file.starts_with("/dev/") && fs::is_regular_file(file, ignored);
}

}  // namespace

Option registry_option(std::string name, std::string help, std::optional<RegistryClient>& client,
                       Count count) {
  return {std::move(name), "URL", std::move(help),
          [&client](const std::string& text) { client.emplace(parse_registry_url(text), print_error); },
          count};
}

void print_resubmit_command(const std::vector<std::string>& files, const RegistryClient& client) {
  std::string command = shell_word(program_name()) + " submit";
  for (const std::string& file : files)
    command += ' ' + shell_word(file.starts_with('-') ? "./" + file : file);
  print_error(fmt::format("to send {} later:\n  {} --to {}", files.size() == 1 ? "it" : "them", command,
                          shell_word(client.url().text())));
}

std::optional<Receipt> submit_or_keep(const Report& report, const RegistryClient& client,
                                      const std::optional<std::string>& file) {
  const bool is_saved = file && is_lasting(*file);
  const std::optional<std::string> kept = is_saved ? file : save_copy(report);
  try {
    Receipt receipt = client.submit(report);
    std::error_code ignored;
    if (kept && !is_saved) fs::remove(*kept, ignored);
    return receipt;
  } catch (const RegistryError& error) {
    print_error(fmt::format("cannot submit to {}: {}", client.url().text(), error.what()));
  }
  if (kept) {
    print_error(fmt::format("the report is in {}", *kept));
    print_resubmit_command({*kept}, client);
  } else {
    print_error("the report cannot be saved here or in the state folder either, so here it is:\n" +
                report_text(report));
  }
  return {};
}

}  // namespace gpucensus
