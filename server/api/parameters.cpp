// Reads and checks query parameters.
#include "server/api/parameters.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "schema/spelling.hpp"
#include "schema/text.hpp"

namespace gpucensus::api {
namespace {

using http::Fields;
using http::Problem;
using query::Order;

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
query::Choice<Enum> choice_of(const Fields& query, const std::string& name) {
  query::Choice<Enum> choice;
  for (const std::string& text : values_of(query, name)) {
    const auto value = from_name<Enum>(text);
    if (!value) refuse(name, fmt::format("must be one of {}", fmt::join(names_of(Enum{}), ", ")));
    choice.add(*value);
  }
  return choice;
}

// `require` may repeat, or hold a rule on each line. A profile means GPUs.
std::vector<Rule> rules_of(const Fields& query, Scope scope, const WorkloadSet& workloads) {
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
    return parse_rules(texts, scope, workloads);
  } catch (const InvalidRule& error) {
    throw Problem(400, error.what(), name);
  }
}

// The key goes by its bits, so that a cursor needs no escaping in a URL.
std::optional<query::Cursor> cursor_in(std::string_view text) {
  if (text.empty()) return {};
  const std::size_t dot = text.find('.');
  const auto bits = parse_integer(text.substr(0, dot));
  if (!bits || dot == std::string_view::npos || !std::isfinite(std::bit_cast<double>(*bits)))
    refuse("cursor", "must be the `next` of an earlier page");
  return query::Cursor{std::bit_cast<double>(*bits), std::string(text.substr(dot + 1))};
}

}  // namespace

void refuse_unknown_parameters(const Fields& query, std::string_view known) {
  const std::vector<std::string_view> names = split(known, " ");
  for (const auto& [name, value] : query) {
    if (name.empty() || std::ranges::count(names, name) != 0) continue;
    Speller speller(name);
    for (const std::string_view candidate : names) speller.offer(candidate);
    if (!speller.nearest().empty())
      refuse(name, fmt::format("is no parameter of this route; did you mean {}?", speller.nearest()));
    refuse(name, names.empty() ? "this route takes no parameters"
                               : fmt::format("is not one of {}", fmt::join(names, ", ")));
  }
}

std::vector<std::string> values_of(const Fields& query, std::string_view name) {
  return pieces_of(query, name, ",");
}

std::string search_of(const Fields& query) {
  if (query.get("q").size() > kMaxSearchBytes)
    refuse("q", fmt::format("is longer than {} bytes", kMaxSearchBytes));
  return std::string(query.get("q"));
}

query::Filter filter_of(const Fields& query, Scope scope, const WorkloadSet& workloads) {
  query::Filter filter{.search = search_of(query),
                       .apis = choice_of<Api>(query, "api"),
                       .kinds = choice_of<HostKind>(query, "kind"),
                       .types = choice_of<DeviceType>(query, "type"),
                       .supports = choice_of<Support>(query, "support"),
                       .verdicts = choice_of<Verdict>(query, "verdict"),
                       .vendors = query.all("vendor"),
                       .rules = rules_of(query, scope, workloads)};
  if (filter.rules.empty() && !query.get("verdict").empty())
    refuse("verdict", "needs rules, from require or profile");
  return filter;
}

Order order_of(const Fields& query, const Order& usual, const WorkloadSet& workloads) {
  std::string_view text = query.get("sort");
  if (text.empty()) return usual;
  const bool reversed = text.starts_with('-');
  text.remove_prefix(reversed ? 1 : 0);
  if (const auto key = from_name<Order::Key>(text)) return {*key, nullptr, reversed};
  const WorkloadInfo* workload = workloads.find(text).get();
  if (!workload || workload->unit == Unit::none) {
    refuse("sort", fmt::format("must be {} or a workload that has a figure; a leading - reverses it",
                               fmt::join(names_of(Order::Key{}), ", ")));
  }
  return {Order::Key::figure, workload, reversed};
}

AllowlistOptions allowlist_options_of(const Fields& query, const WorkloadSet& workloads) {
  AllowlistOptions options{rules_of(query, Scope::gpus, workloads)};
  for (const std::string& what : values_of(query, "include")) {
    if (what == "claimed") {
      options.claimed = true;
    } else if (what == "unknown_models") {
      options.unknown_models = true;
    } else if (what == "unloadable") {
      options.unloadable = true;
    } else {
      refuse("include", "must be one of claimed, unknown_models, unloadable");
    }
  }
  return options;
}

query::Paging paging_of(const Fields& query, std::size_t usual_limit) {
  const auto limit = query.get("limit").empty() ? usual_limit : parse_integer(query.get("limit"));
  if (!limit || *limit < 1 || *limit > kMaxLimit)
    refuse("limit", fmt::format("must be a whole number from 1 to {}", kMaxLimit));
  return {*limit, cursor_in(query.get("cursor"))};
}

bool flag_of(const Fields& query, const std::string& name) {
  const std::string_view text = query.get(name);
  if (text == "true" || text == "1") return true;
  if (!text.empty() && text != "false" && text != "0") refuse(name, "must be true or false");
  return false;
}

std::string text_of(const query::Cursor& cursor) {
  return fmt::format("{}.{}", std::bit_cast<std::uint64_t>(cursor.key), cursor.id);
}

}  // namespace gpucensus::api
