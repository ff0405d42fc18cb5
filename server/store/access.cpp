// SQL for tokens, settings and bans.
#include "server/store/access.hpp"

namespace gpucensus::store {
namespace {

struct BanSql {
  const char* insert;
  const char* remove;
  const char* find;
  const char* list;
};

const BanSql& sql_of(Ban ban) {
  static constexpr BanSql kHidden{"INSERT OR IGNORE INTO hidden VALUES (?)",
                                  "DELETE FROM hidden WHERE id = ?", "SELECT 1 FROM hidden WHERE id = ?",
                                  "SELECT id FROM hidden"};
  static constexpr BanSql kBlocked{
      "INSERT OR IGNORE INTO blocked VALUES (?)", "DELETE FROM blocked WHERE submitter = ?",
      "SELECT 1 FROM blocked WHERE submitter = ?", "SELECT submitter FROM blocked"};
  return ban == Ban::hidden_report ? kHidden : kBlocked;
}

std::optional<std::string> first_text(Rows rows) {
  if (!rows.next()) return {};
  return std::string(rows.bytes(0));
}

}  // namespace

bool insert_token(Database& db, const Token& token) {
  return db.run("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?)",
                {token.name, token.hash, token.created, token.revoked ? 1 : 0}) != 0;
}

bool revoke_token(Database& db, std::string_view name) {
  return db.run("UPDATE tokens SET revoked = 1 WHERE name = ?", {name}) != 0;
}

std::vector<Token> tokens(Database& db) {
  std::vector<Token> found;
  for (Rows rows = db.query("SELECT name, hash, created, revoked FROM tokens ORDER BY name"); rows.next();) {
    found.push_back(
        {std::string(rows.bytes(0)), std::string(rows.bytes(1)), rows.integer(2), rows.integer(3) != 0});
  }
  return found;
}

std::optional<std::string> live_token_name(Database& db, std::string_view hash) {
  return first_text(db.query("SELECT name FROM tokens WHERE hash = ? AND NOT revoked", {hash}));
}

std::string address_key(Database& db) {
  return first_text(db.query("SELECT value FROM settings WHERE name = 'address_key'")).value();
}

void set_address_key(Database& db, std::string_view key) {
  db.run("UPDATE settings SET value = ? WHERE name = 'address_key'", {key});
}

bool set_banned(Database& db, Ban ban, std::string_view name, bool banned) {
  return db.run(banned ? sql_of(ban).insert : sql_of(ban).remove, {name}) != 0;
}

bool is_banned(Database& db, Ban ban, std::string_view name) {
  return db.query(sql_of(ban).find, {name}).next();
}

std::vector<std::string> banned(Database& db, Ban ban) {
  std::vector<std::string> names;
  for (Rows rows = db.query(sql_of(ban).list); rows.next();) names.emplace_back(rows.bytes(0));
  return names;
}

}  // namespace gpucensus::store
