// What each command does, and says.
#include "server/commands.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "schema/time.hpp"
#include "server/crypto.hpp"
#include "server/registry/transfer.hpp"
#include "server/store/access.hpp"

namespace gpucensus::commands {
namespace {

using store::Database;
using store::Transaction;

void bring_catalog_up_to_date(Database& db) {
  if (!needs_rebuild(db)) return;
  if (!store::reports_after(db, 0).empty())
    fmt::print(stderr, "Another release made the catalog, so it is being derived again\n");
  gpucensus::rebuild(db);
}

std::string counted(std::int64_t reports) {
  return fmt::format("{} report{}", reports, reports == 1 ? "" : "s");
}

[[noreturn]] void fail_on(std::string_view action, const std::string& file) {
  throw std::runtime_error(fmt::format("cannot {} {}: {}", action, file, std::strerror(errno)));
}

// `resolve` gives what a name stands for, and throws if the registry does not know it.
void ban(const std::string& database, store::Ban kind, const std::vector<std::string>& names, bool undo,
         std::string (*resolve)(Database&, const std::string&)) {
  Database db(database, Database::Mode::write);
  if (names.empty()) {
    for (const std::string& name : store::banned(db, kind)) fmt::print("{}\n", name);
    return;
  }
  Change change(db);
  std::string summary;
  for (const std::string& name : names) {
    const std::string target = store::is_banned(db, kind, name) ? name : resolve(db, name);
    const int reports =
        kind == store::Ban::hidden_report ? change.hide(target, !undo) : change.block(target, !undo);
    summary += fmt::format("{}: {} {}\n", target, counted(reports), undo ? "restored" : "hidden");
  }
  change.commit();
  fmt::print(stderr, "{}", summary);
}

store::Envelope known_report(Database& db, const std::string& id) {
  auto envelope = store::find_report(db, id);
  if (!envelope) throw std::runtime_error(fmt::format("there is no report {}. Nothing was changed", id));
  return std::move(*envelope);
}

}  // namespace

void serve(const std::string& database, const ServeOptions& options) {
  // It stays open meanwhile: the last connection to close may checkpoint, and must be one that can write.
  Database db(database, Database::Mode::create);
  bring_catalog_up_to_date(db);
  gpucensus::serve(database, options);
}

void back_up(const std::string& database, const std::string& file) {
  Database(database, Database::Mode::read).back_up(file);
  fmt::print(stderr, "Wrote {}. To restore it, serve it with --db\n", file);
}

void export_to(const std::string& database, const std::string& file, bool public_only) {
  Database db(database, Database::Mode::read);
  std::ofstream named;
  if (file != "-") {
    if (std::filesystem::is_regular_file(file))
      throw std::runtime_error(fmt::format("{} exists already: choose a new name", file));
    if (!public_only) umask(077);
    named.open(file, std::ios::binary);
  }
  std::ostream& out = file == "-" ? std::cout : named;
  if (out) export_registry(db, public_only ? ExportKind::public_reports : ExportKind::whole, out);
  if (!out.flush()) fail_on("write", file == "-" ? "standard output" : file);
}

void import_from(const std::string& database, const std::string& file) {
  std::ios::sync_with_stdio(false);  // else standard input is read a character at a time
  std::ifstream named;
  if (file != "-") named.open(file, std::ios::binary);
  if (!named) fail_on("read", file);
  Database db(database, Database::Mode::create);
  bring_catalog_up_to_date(db);
  const Imported imported = import_registry(db, file == "-" ? std::cin : named);
  fmt::print(stderr, "Imported {}; {} here already\n", counted(imported.added), imported.known);
}

void rebuild(const std::string& database) {
  Database db(database, Database::Mode::write);
  fmt::print(stderr, "Derived the catalog from {}\n", counted(gpucensus::rebuild(db)));
}

void create_token(const std::string& database, const std::string& name) {
  const auto allowed = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' || c == '.';
  };
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, allowed)) {
    throw std::runtime_error("a token's name is up to 64 letters, digits, dots, dashes and underscores");
  }
  Database db(database, Database::Mode::create);
  const std::string secret = random_secret();
  Transaction transaction(db, Transaction::Kind::write);
  if (!store::insert_token(db, {name, sha256(secret), now()}))
    throw std::runtime_error(fmt::format("a token named {} exists, or did: choose another name", name));
  transaction.commit();
  fmt::print(stderr, "This is shown once. Its holder sets it as GPUCENSUS_TOKEN:\n");
  fmt::print("{}\n", secret);
}

void revoke_token(const std::string& database, const std::string& name) {
  Database db(database, Database::Mode::write);
  Transaction transaction(db, Transaction::Kind::write);
  if (!store::revoke_token(db, name))
    throw std::runtime_error(fmt::format("there is no token named {}", name));
  transaction.commit();
  fmt::print(stderr, "Revoked {0}. Its reports stay; `block {1}{0}` hides them\n", name,
             store::kTokenSubmitter);
}

void list_tokens(const std::string& database) {
  Database db(database, Database::Mode::read);
  for (const store::Token& token : store::tokens(db))
    fmt::print("{}\t{}\t{}\n", token.name, rfc3339(token.created), token.revoked ? "revoked" : "live");
}

void hide(const std::string& database, const std::vector<std::string>& ids, bool undo) {
  ban(database, store::Ban::hidden_report, ids, undo,
      [](Database& db, const std::string& id) { return known_report(db, id).id; });
}

void block(const std::string& database, const std::vector<std::string>& names, bool undo) {
  ban(database, store::Ban::blocked_submitter, names, undo, [](Database& db, const std::string& name) {
    const auto is_named = [&](const store::Token& token) {
      return std::string(store::kTokenSubmitter) + token.name == name;
    };
    return std::ranges::any_of(store::tokens(db), is_named) ? name : known_report(db, name).submitter;
  });
}

}  // namespace gpucensus::commands
