// Turns a selection's facets into links.
#include "server/pages/facets.hpp"

#include "schema/text.hpp"
#include "server/api/parameters.hpp"

namespace gpucensus::pages {
namespace {

struct FacetLook {
  std::string_view name;
  const char* title;
  bool marked = false;  // its values have shapes
};
constexpr FacetLook kLooks[] = {{"verdict", "Verdict", true},
                                {"support", "Support", true},
                                {"api", "API"},
                                {"kind", "Host"},
                                {"type", "Type"},
                                {"vendor", "Vendor"}};

Json options_of(const query::Facet& facet, std::vector<std::string> chosen, const std::string& here) {
  Json options = Json::array();
  const auto add = [&](std::string_view value, int count, bool is_chosen, std::string href) {
    options.push_back({{"value", value}, {"count", count}, {"chosen", is_chosen}, {"href", std::move(href)}});
  };
  for (const query::FacetValue& option : facet.values) {
    const auto choice =
        std::ranges::find_if(chosen, [&](auto& c) { return equal_ignoring_case(c, option.value); });
    if (choice == chosen.end()) {
      add(option.value, option.count, false, adding(here, facet.name, option.value));
    } else {
      add(option.value, option.count, true, removing(here, facet.name, *choice));
      chosen.erase(choice);
    }
  }
  for (const std::string& value : chosen) add(value, 0, true, removing(here, facet.name, value));
  return options;
}

}  // namespace

bool has_rules(const http::Fields& query) {
  return !query.all("require").empty() || !query.all("profile").empty();
}

Address with_one_value_each(const http::Request& request) {
  Address address(request);
  for (const char* name : {"verdict", "support", "api", "kind", "type", "profile", "include"}) {
    address.query.remove(name);
    for (std::string& value : api::values_of(request.query, name)) address.query.add(name, std::move(value));
  }
  return address;
}

Json facet_links(std::span<const query::Facet> facets, const Address& address) {
  const std::string here = address.text();
  std::string unfiltered = replacing(here, "q", "");
  Json data{{"facets", Json::array()}, {"chosen", Json::array()}};
  for (const auto& [name, title, marked] : kLooks) {
    if (name == "verdict" && !has_rules(address.query)) continue;
    const std::vector<std::string> chosen = address.query.all(name);
    for (const std::string& value : chosen) data["chosen"].push_back(value);
    unfiltered = replacing(unfiltered, name, "");
    Json options = options_of(*std::ranges::find(facets, name, &query::Facet::name), chosen, here);
    if (options.empty()) continue;
    data["facets"].emplace_back(Json{{"name", name}, {"title", title}, {"marked", marked}})["options"] =
        std::move(options);
  }
  data["filtered"] = unfiltered != here;
  data["page"]["unfiltered"] = unfiltered;
  return data;
}

}  // namespace gpucensus::pages
