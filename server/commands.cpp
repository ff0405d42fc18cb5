// Runs the operator's commands, and prints their results.
#include "server/commands.hpp"

#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "schema/time.hpp"
#include "server/crypto.hpp"
#include "server/registry/transfer.hpp"
#include "server/store/new_file.hpp"
#include "server/store/snapshot.hpp"

namespace gpucensus::commands {
namespace {

using store::Database;
using store::Transaction;

void bring_catalog_up_to_date(Database& db) {
  if (!needs_rebuild(db)) return;
  if (store::last_seq(db) != 0)
    fmt::print(stderr, "After an upgrade or a restore, the catalog is derived again from the reports\n");
  gpucensus::rebuild(db);
}

std::string counted(std::int64_t reports) {
  return fmt::format("{} report{}", reports, reports == 1 ? "" : "s");
}

// Flushes at once, so that a full disk behind standard output fails the command.
void print_line(const std::string& line) {
  if (!(std::cout << line << '\n').flush()) throw store::write_error("standard output", errno);
}

// `name` is what an error calls the stream.
void export_to_stream(Database& db, ExportKind kind, std::ostream& out, const std::string& name) {
  if (!out) throw store::write_error(name, errno);
  export_registry(db, kind, [&](std::string_view line) {
    if (!(out << line << '\n')) throw store::write_error(name, errno);
  });
  if (!out.flush()) throw store::write_error(name, errno);
}

// `resolve` gives what a name stands for, and throws if the registry does not know it.
void ban(const std::string& database, store::Ban kind, const std::vector<std::string>& names, bool undo,
         std::string (*resolve)(Database&, const std::string&)) {
  Database db(database, Database::Mode::write);
  if (names.empty()) {
    for (const std::string& name : store::banned(db, kind)) print_line(name);
    return;
  }
  bring_catalog_up_to_date(db);
  Edit edit(db);
  std::string summary;
  for (const std::string& name : names) {
    const std::string target = store::is_banned(db, kind, name) ? name : resolve(db, name);
    const int reports =
        kind == store::Ban::hidden_report ? edit.hide(target, !undo) : edit.block(target, !undo);
    summary += fmt::format("{}: {} {}\n", target, counted(reports), undo ? "restored" : "hidden");
  }
  edit.commit();
  fmt::print(stderr, "{}", summary);
}

store::Envelope known_report(Database& db, const std::string& id) {
  auto envelope = store::find_report(db, id);
  if (!envelope) throw std::runtime_error(fmt::format("there is no report {}. Nothing was changed", id));
  return std::move(*envelope);
}

}  // namespace

void serve(const std::string& database, const ServeOptions& options) {
  // This connection closes last, because only one that can write moves the log into the database as it
  // closes.
  Database db(database, Database::Mode::create);
  bring_catalog_up_to_date(db);
  gpucensus::serve(database, options);
}

void back_up(const std::string& database, const std::string& file) {
  Database db(database, Database::Mode::read);
  store::back_up(db, file);
  fmt::print(stderr, "Wrote {}. To restore it, serve it with --db\n", file);
}

void export_to(const std::string& database, const std::string& file, bool public_only) {
  Database db(database, Database::Mode::read);
  const ExportKind kind = public_only ? ExportKind::public_reports : ExportKind::whole;
  if (file == "-") return export_to_stream(db, kind, std::cout, "standard output");
  std::optional<store::NewFile> new_file;  // a pipe or a device is written directly
  if (!std::filesystem::is_other(file)) new_file.emplace(file, public_only ? 0666 : store::kPrivateFile);
  std::ofstream out(new_file ? new_file->temporary_path() : file, std::ios::binary);
  export_to_stream(db, kind, out, file);
  if (new_file) new_file->finish();
}

void import_from(const std::string& database, const std::string& file) {
  std::ios::sync_with_stdio(false);  // else standard input is read a character at a time
  std::ifstream named;
  if (file != "-") named.open(file, std::ios::binary);
  if (!named) throw std::runtime_error(fmt::format("cannot read {}: {}", file, std::strerror(errno)));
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
    throw std::runtime_error(
        fmt::format("a token named {} exists or was revoked: choose another name", name));
  print_line(secret);  // before the commit, so that a token that nobody saw does not use up its name
  transaction.commit();
  fmt::print(stderr, "The token is shown only this once. Its holder sets it as GPUCENSUS_TOKEN\n");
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
    print_line(
        fmt::format("{}\t{}\t{}", token.name, rfc3339(token.created), token.revoked ? "revoked" : "live"));
}

void hide(const std::string& database, const std::vector<std::string>& ids, bool undo) {
  ban(database, store::Ban::hidden_report, ids, undo, [](Database& db, const std::string& id) {
    if (!id.starts_with(store::kHiddenSuite)) return known_report(db, id).id;
    const std::string name = id.substr(store::kHiddenSuite.size());
    if (!store::suite_owner(db, name) && store::reports_of_suite(db, name).empty())
      throw std::runtime_error(fmt::format("there is no suite {}. Nothing was changed", name));
    return id;
  });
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
