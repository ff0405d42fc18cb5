// Profiles: named sets of rules, from a file or from profiles/.
#include <fmt/format.h>

#include "schema/embedded.hpp"
#include "schema/json.hpp"
#include "schema/rules/rules.hpp"

namespace gpucensus {

std::span<const EmbeddedFile> profile_files();

namespace {

std::string text_of(const Json& value, std::string_view what) {
  if (!value.is_string()) throw InvalidRule(fmt::format("{} must be text", what));
  return value.get<std::string>();
}

Json read_profile_json(std::string_view json) {
  if (json.size() > kMaxProfileBytes)
    throw InvalidRule(fmt::format("a profile is larger than {} bytes", kMaxProfileBytes));
  try {
    return parse_json(json);
  } catch (const InvalidJson& error) {
    const std::string subject = error.path().empty() ? " is" : "'s " + error.path();
    throw InvalidRule(fmt::format("the profile{} {}", subject, error.what()));
  }
}

Profile read_profile(std::string_view json) {
  constexpr std::string_view kShape = R"(a profile looks like {"name": "...", "require": ["version>=1.2"]})";
  const Json root = read_profile_json(json);
  if (!root.is_object()) throw InvalidRule(std::string(kShape));

  Profile profile;
  for (const auto& [key, value] : root.items()) {
    if (key == "name") {
      profile.name = text_of(value, "a profile's name");
    } else if (key == "description") {
      profile.description = text_of(value, "a profile's description");
    } else if (key != "require") {
      throw InvalidRule(fmt::format("unknown key '{}'; {}", key, kShape));
    } else if (value.is_array()) {
      for (const Json& rule : value) profile.require.push_back(text_of(rule, "each rule"));
    }
  }
  if (profile.require.empty()) throw InvalidRule(fmt::format("there is no list of rules; {}", kShape));
  return profile;
}

}  // namespace

Profile parse_profile(std::string_view json) {
  Profile profile = read_profile(json);
  parse_rules(profile.require, Scope::any_device);
  return profile;
}

std::span<const Profile> shipped_profiles() {
  static const std::vector<Profile> profiles = [] {
    std::vector<Profile> all;
    for (const EmbeddedFile& file : profile_files()) {
      all.push_back(read_profile(file.bytes));
      all.back().id = file.name.substr(0, file.name.rfind('.'));
    }
    return all;
  }();
  return profiles;
}

const Profile& shipped_profile(std::string_view id) {
  std::vector<std::string_view> ids;
  for (const Profile& profile : shipped_profiles()) {
    if (profile.id == id) return profile;
    ids.emplace_back(profile.id);
  }
  throw InvalidRule(fmt::format("unknown profile '{}'; those shipped are {}", id, fmt::join(ids, ", ")));
}

}  // namespace gpucensus
