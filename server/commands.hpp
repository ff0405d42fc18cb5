// The operator's commands. Each works on the database file, whether or not a server is running on it.
#pragma once

#include <string>
#include <vector>

#include "server/service.hpp"

namespace gpucensus::commands {

void serve(const std::string& database, const ServeOptions& options);
void back_up(const std::string& database, const std::string& file);
// A file of "-" is standard output or input.
void export_to(const std::string& database, const std::string& file, bool public_only);
void import_from(const std::string& database, const std::string& file);
void rebuild(const std::string& database);

void create_token(const std::string& database, const std::string& name);
void revoke_token(const std::string& database, const std::string& name);
void list_tokens(const std::string& database);

// With no names, these list what is hidden or blocked.
void hide(const std::string& database, const std::vector<std::string>& ids, bool undo);
void block(const std::string& database, const std::vector<std::string>& names, bool undo);

}  // namespace gpucensus::commands
