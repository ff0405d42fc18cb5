// Checks the names and digests of suites, and converts their listings to and from JSON.
#include "schema/suite.hpp"

#include <fmt/core.h>

#include <set>

#include "schema/json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

void require_keys(const Json& object, const std::string& where,
                  std::initializer_list<std::string_view> keys) {
  if (!object.is_object()) throw InvalidListing(where + " must be an object");
  for (const auto& member : object.items()) {
    if (std::ranges::count(keys, member.key()) == 0)
      throw InvalidListing(
          fmt::format("{} has the unknown key '{}'", where, shortened(member.key(), kMaxSuiteName)));
  }
}

std::string text_at(const Json& object, const char* key) {
  const auto member = object.find(key);
  return member != object.end() && member->is_string() ? member->get<std::string>() : "";
}

std::string name_at(const Json& object, const char* key, const std::string& field) {
  std::string name = text_at(object, key);
  if (is_suite_name(name)) return name;
  throw InvalidListing(fmt::format(
      "{} must be up to {} letters, digits, _ and -, and begin with a letter or _", field, kMaxSuiteName));
}

}  // namespace

bool is_suite_name(std::string_view name) {
  const auto allowed = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; };
  return !name.empty() && name.size() <= kMaxSuiteName && (is_letter(name[0]) || name[0] == '_') &&
         std::ranges::all_of(name, allowed);
}

bool is_digest(std::string_view text) {
  return text.size() >= 16 && text.size() <= 64 && fits_mask(text, std::string(text.size(), 'x'));
}

Json listing_json(const SuiteListing& suite) {
  Json tests = Json::array();
  for (const ListedTest& test : suite.tests)
    tests.push_back({{"name", test.name}, {"digest", test.digest}, {"timed", test.timed}});
  return {{"suite", suite.name}, {"tests", std::move(tests)}};
}

SuiteListing read_listing(const Json& json) {
  require_keys(json, "a suite's listing", {"suite", "tests"});
  SuiteListing suite{name_at(json, "suite", "suite")};
  const auto tests = json.find("tests");
  if (tests == json.end() || !tests->is_array() || tests->empty() || tests->size() > kMaxSuiteTests)
    throw InvalidListing(fmt::format("tests must be a list of 1 to {} tests", kMaxSuiteTests));
  std::set<std::string> names;
  for (const Json& item : *tests) {
    const std::string where = fmt::format("tests[{}]", suite.tests.size());
    require_keys(item, where, {"name", "digest", "timed"});
    const Json timed = item.value("timed", Json(true));
    if (!timed.is_boolean()) throw InvalidListing(where + ".timed must be true or false");
    ListedTest test{name_at(item, "name", where + ".name"), text_at(item, "digest"), timed.get<bool>()};
    if (!is_digest(test.digest))
      throw InvalidListing(where + ".digest must be 16 to 64 hexadecimal digits in lower case");
    if (!names.insert(test.name).second)
      throw InvalidListing(where + ".name is given to an earlier test too");
    suite.tests.push_back(std::move(test));
  }
  return suite;
}

}  // namespace gpucensus
