// Profiles: named sets of rules, from a file or from profiles/.
#include <fmt/format.h>

#include "schema/embedded.hpp"
#include "schema/json_tree.hpp"
#include "schema/rules/rules.hpp"

namespace gpucensus {

std::span<const EmbeddedFile> profile_files();

namespace {

const std::string& text_of(const JsonNode& node, std::string_view what) {
  if (node.kind != JsonNode::Kind::text) throw InvalidRule(fmt::format("{} must be text", what));
  return node.text;
}

JsonNode read_profile_json(std::string_view json) {
  if (json.size() > kMaxProfileBytes)
    throw InvalidRule(fmt::format("a profile is larger than {} bytes", kMaxProfileBytes));
  try {
    return parse_json_tree(json, AfterJson::nothing);
  } catch (const InvalidJson& error) {
    throw InvalidRule(fmt::format("the profile {}", error.what()));
  }
}

Profile read_profile(std::string_view json) {
  constexpr std::string_view kShape = R"(a profile looks like {"name": "...", "require": ["version>=1.2"]})";
  const JsonNode root = read_profile_json(json);
  if (root.kind != JsonNode::Kind::object) throw InvalidRule(std::string(kShape));

  Profile profile;
  for (const JsonNode& member : root.children) {
    if (member.key == "name") {
      profile.name = text_of(member, "a profile's name");
    } else if (member.key == "description") {
      profile.description = text_of(member, "a profile's description");
    } else if (member.key != "require") {
      throw InvalidRule(fmt::format("unknown key '{}'; {}", member.key, kShape));
    } else if (member.kind == JsonNode::Kind::list) {
      for (const JsonNode& rule : member.children) profile.require.push_back(text_of(rule, "each rule"));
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
