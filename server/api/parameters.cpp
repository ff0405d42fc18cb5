// Reads and checks query parameters.
#include "server/api/parameters.hpp"

#include <fmt/format.h>

#include <bit>

#include "schema/text.hpp"

namespace gpucensus::api {
namespace {

using catalog::Order;
using http::Fields;
using http::Problem;

constexpr std::size_t kMaxSearchBytes = 200;

[[noreturn]] void refuse(const std::string& name, const std::string& cause) {
  throw Problem(400, name + ": " + cause, name);
}

std::vector<std::string> pieces_of(const Fields& query, std::string_view name, std::string_view separators) {
  std::vector<std::string> values;
  for (const std::string& whole : query.all(name)) {
    for (const std::string_view value : split(whole, separators)) values.emplace_back(value);
  }
  return values;
}

template <class Enum>
catalog::Choice choice_of(const Fields& query, const std::string& name) {
  catalog::Choice choice;
  for (const std::string& text : values_of(query, name)) {
    const auto value = from_name<Enum>(text);
    if (!value) refuse(name, fmt::format("must be one of {}", fmt::join(names_of(Enum{}), ", ")));
    choice.add(*value);
  }
  return choice;
}

}  // namespace

std::vector<std::string> values_of(const Fields& query, std::string_view name) {
  return pieces_of(query, name, ",");
}

std::vector<Rule> rules_of(const Fields& query, Scope scope) {
  std::string name = "profile";
  try {
    std::vector<std::string> texts;
    for (const std::string& id : values_of(query, name)) {
      const std::vector<std::string>& require = shipped_profile(id).require;
      texts.insert(texts.end(), require.begin(), require.end());
      scope = Scope::gpus;
    }
    name = "require";
    for (std::string& text : pieces_of(query, name, "\r\n")) texts.push_back(std::move(text));
    return parse_rules(texts, scope);
  } catch (const InvalidRule& error) {
    throw Problem(400, error.what(), name);
  }
}

catalog::Filter filter_of(const Fields& query, Scope scope) {
  catalog::Filter filter{.search = std::string(query.get("q")),
                         .apis = choice_of<Api>(query, "api"),
                         .kinds = choice_of<HostKind>(query, "kind"),
                         .types = choice_of<DeviceType>(query, "type"),
                         .supports = choice_of<catalog::Support>(query, "support"),
                         .verdicts = choice_of<Verdict>(query, "verdict"),
                         .vendors = query.all("vendor"),
                         .rules = rules_of(query, scope)};
  if (filter.search.size() > kMaxSearchBytes)
    refuse("q", fmt::format("is longer than {} bytes", kMaxSearchBytes));
  if (filter.rules.empty() && !query.get("verdict").empty())
    refuse("verdict", "needs rules, from require or profile");
  return filter;
}

Order order_of(const Fields& query, const Order& usual) {
  constexpr std::array<std::string_view, 5> kKeys{"name", "support", "verdict", "reports", "updated"};
  std::string_view text = query.get("sort");
  if (text.empty()) return usual;
  const bool reversed = text.starts_with('-');
  text.remove_prefix(reversed ? 1 : 0);
  if (const WorkloadInfo* workload = find_workload(text)) return {Order::Key::figure, workload, reversed};
  const auto key = std::ranges::find(kKeys, text);
  if (key == kKeys.end())
    refuse("sort",
           fmt::format("must be {} or a workload's name; a leading - reverses it", fmt::join(kKeys, ", ")));
  return {static_cast<Order::Key>(key - kKeys.begin()), nullptr, reversed};
}

catalog::Admission admission_of(const Fields& query) {
  // A misspelt parameter would drop a requirement, and so admit devices that fail it.
  constexpr std::array<std::string_view, 5> kNames{"require", "profile", "trusted", "include", "format"};
  for (const auto& [name, value] : query) {
    if (std::ranges::count(kNames, name) == 0)
      refuse(name, fmt::format("is not one of {}", fmt::join(kNames, ", ")));
  }
  catalog::Admission admission{rules_of(query, Scope::gpus), flag_of(query, "trusted")};
  for (const std::string& what : values_of(query, "include")) {
    if (what == "claimed") {
      admission.claimed = true;
    } else if (what == "unknown_models") {
      admission.unknown_models = true;
    } else if (what == "unloadable") {
      admission.unloadable = true;
    } else {
      refuse("include", "must be one of claimed, unknown_models, unloadable");
    }
  }
  return admission;
}

std::size_t limit_of(const Fields& query) {
  if (query.get("limit").empty()) return kDefaultLimit;
  const auto limit = parse_integer(query.get("limit"));
  if (!limit || *limit < 1 || *limit > kMaxLimit)
    refuse("limit", fmt::format("must be a whole number from 1 to {}", kMaxLimit));
  return *limit;
}

bool flag_of(const Fields& query, const std::string& name) {
  const std::string_view text = query.get(name);
  if (text == "true" || text == "1") return true;
  if (!text.empty() && text != "false" && text != "0") refuse(name, "must be true or false");
  return false;
}

// The key goes by its bits, so that a cursor needs no escaping in a URL.
std::optional<catalog::Cursor> cursor_of(const Fields& query) {
  const std::string_view text = query.get("cursor");
  if (text.empty()) return {};
  const std::size_t dot = text.find('.');
  const auto bits = parse_integer(text.substr(0, dot));
  if (!bits || dot == std::string_view::npos || !std::isfinite(std::bit_cast<double>(*bits)))
    refuse("cursor", "must be the `next` of an earlier page");
  return catalog::Cursor{std::bit_cast<double>(*bits), std::string(text.substr(dot + 1))};
}

std::string text_of(const catalog::Cursor& cursor) {
  return fmt::format("{}.{}", std::bit_cast<std::uint64_t>(cursor.key), cursor.id);
}

}  // namespace gpucensus::api
