// The command line of gpucensus-server.
#include <CLI/CLI.hpp>
#include <csignal>

#include "server/commands.hpp"

namespace gpucensus {
namespace {

struct Arguments {
  std::string database = "gpucensus.db";
  std::string listen = "127.0.0.1:8080";
  bool open = false;
  std::vector<std::string> proxies;
  http::Policy policy;
  int client_timeout = 10;
  std::string file = "-";
  std::vector<std::string> names;
  std::string name;
  bool public_only = false;
  bool undo = false;
};

ServeOptions serve_options(const Arguments& arguments) {
  const auto listen = http::Endpoint::parse(arguments.listen);
  if (!listen || !listen->port)
    throw CLI::ValidationError("--listen", "must be ADDRESS:PORT, as in 127.0.0.1:8080 or [::]:8080");
  ServeOptions options{*listen, arguments.policy, std::chrono::seconds(arguments.client_timeout)};
  http::Policy& policy = options.policy;
  policy.on_loopback = listen->is_loopback();
  for (const std::string& text : arguments.proxies) {
    const auto network = http::Network::parse(text);
    if (!network)
      throw CLI::ValidationError("--trusted-proxy", "must be an address or a network, as in 10.0.0.0/8");
    policy.trusted_proxies.push_back(*network);
  }
  std::string& url = policy.public_url;
  if (url.ends_with('/')) url.pop_back();
  if (!url.empty() &&
      (!(url.starts_with("https://") || url.starts_with("http://")) || std::ranges::count(url, '/') != 2)) {
    throw CLI::ValidationError("--public-url",
                               "must be a scheme and a host alone, as in https://gpus.example.org");
  }
  if (policy.is_exposed() && !arguments.open && !policy.require_token) {
    throw CLI::ValidationError(
        "Other machines could reach this registry, so say who may submit: --open for anyone, or "
        "--require-token");
  }
  return options;
}

void add_serve(CLI::App& command, Arguments& a) {
  command.add_option("--listen", a.listen, "Where to listen; port 0 takes a free one")
      ->type_name("ADDRESS:PORT")
      ->capture_default_str();
  CLI::Option* open =
      command.add_flag("--open", a.open, "Let anyone submit, where other machines can reach the registry");
  command.add_flag("--require-token", a.policy.require_token, "Let only holders of a submit token submit")
      ->excludes(open);
  command
      .add_option("--rate-limit", a.policy.rate_limit, "Writes a minute for each submitter; 0 for no limit")
      ->type_name("PER_MINUTE")
      ->check(CLI::Range(0, 1'000'000'000).description(""))
      ->capture_default_str();
  command.add_option("--trusted-proxy", a.proxies, "Trust X-Forwarded-For from this proxy; may be repeated")
      ->type_name("ADDRESS_OR_CIDR");
  command.add_option("--public-url", a.policy.public_url, "The address that visitors use, behind a proxy")
      ->type_name("URL");
  command
      .add_option("--client-timeout", a.client_timeout,
                  "How long a client may idle, or take to send a request's headers")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 600).description(""))
      ->capture_default_str();
  command.callback([&] { commands::serve(a.database, serve_options(a)); });
}

void add_token(CLI::App& command, Arguments& a) {
  command.require_subcommand(1);
  CLI::App* create = command.add_subcommand("create", "Make a token, and print it")->callback([&] {
    commands::create_token(a.database, a.name);
  });
  CLI::App* revoke = command.add_subcommand("revoke", "Refuse a token from now on")->callback([&] {
    commands::revoke_token(a.database, a.name);
  });
  command.add_subcommand("list", "List the tokens' names")->callback([&] {
    commands::list_tokens(a.database);
  });
  for (CLI::App* named : {create, revoke}) named->add_option("NAME", a.name, "Whose token it is")->required();
}

int run(int argc, char** argv) {
  Arguments a;
  CLI::App app("The gpucensus registry: collects reports, and serves the list of devices.",
               "gpucensus-server");
  app.set_version_flag("--version", "gpucensus-server " GPUCENSUS_VERSION);
  app.fallthrough();
  const auto add = [&](const char* name, const char* summary) {
    CLI::App* command = app.add_subcommand(name, summary);
    command->add_option("--db", a.database, "The registry's SQLite file")
        ->type_name("FILE")
        ->capture_default_str();
    return command;
  };
  add_serve(*add("serve", "Take reports, and serve the pages and the API"), a);

  CLI::App* command = add("backup", "Copy the database, also while it is being served");
  command->add_option("FILE", a.file, "The new copy")->required();
  command->callback([&] { commands::back_up(a.database, a.file); });

  command = add("export", "Write the whole registry as lines of JSON");
  command->add_option("FILE,-o,--output", a.file, "A new file, instead of standard output");
  command->add_flag("--public", a.public_only, "Only the visible reports, without submitters or tokens");
  command->callback([&] { commands::export_to(a.database, a.file, a.public_only); });

  command = add("import", "Add an export to this registry, all or nothing");
  command->add_option("FILE", a.file, "A whole or public export, instead of standard input");
  command->callback([&] { commands::import_from(a.database, a.file); });

  add("rebuild", "Derive the device list again from the reports")->callback([&] {
    commands::rebuild(a.database);
  });
  add_token(*add("token", "Make, revoke and list submit tokens"), a);

  command = add("hide", "Take reports or suites out of sight, or list the hidden ones");
  command->add_option("REPORT_ID", a.names, "A report's id, or suite:NAME");
  command->add_flag("--undo", a.undo, "Show them again");
  command->callback([&] { commands::hide(a.database, a.names, a.undo); });

  command = add("block", "Hide and refuse all that a submitter sends, or list the blocked ones");
  command->add_option("WHO", a.names, "The id of one of their reports, or token:NAME");
  command->add_flag("--undo", a.undo, "Accept and show their reports again");
  command->callback([&] { commands::block(a.database, a.names, a.undo); });

  try {
    app.require_subcommand(0, 1)->parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return 2;
}

}  // namespace
}  // namespace gpucensus

int main(int argc, char** argv) {
  // A closed pipe or a limit on file size is then an error to handle, not the end of the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return gpucensus::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpucensus-server: %s\n", error.what());
    return 1;
  }
}
