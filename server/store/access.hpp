// Submit tokens, the key for hashing addresses, and what the operator has hidden or blocked.
#pragma once

#include <optional>
#include <vector>

#include "server/store/database.hpp"

namespace gpucensus::store {

// A submitter that starts with this sent a token, whose name follows.
inline constexpr std::string_view kTokenSubmitter = "token:";

inline bool has_token(std::string_view submitter) { return submitter.starts_with(kTokenSubmitter); }

struct Token {
  std::string name;
  std::string hash;
  std::int64_t created = 0;
  bool revoked = false;
  bool operator==(const Token&) const = default;
};

// False when the name is taken. A revoked token keeps its name, since its reports are stored under that name.
bool insert_token(Database& db, const Token& token);
bool revoke_token(Database& db, std::string_view name);
std::vector<Token> tokens(Database& db);
std::optional<std::string> live_token_name(Database& db, std::string_view hash);

std::string address_key(Database& db);
void set_address_key(Database& db, std::string_view key);

enum class Ban { hidden_report, blocked_submitter };

// Gives false when nothing changed.
bool set_banned(Database& db, Ban ban, std::string_view name, bool banned);
bool is_banned(Database& db, Ban ban, std::string_view name);
std::vector<std::string> banned(Database& db, Ban ban);

}  // namespace gpucensus::store
