// Filters, sorts and pages the entries.
#pragma once

#include "schema/verdict/verdict.hpp"
#include "server/catalog/index.hpp"

namespace gpucensus::query {

// The enumerators that a filter allows. Choosing none allows all.
template <NamedEnum Enum>
class Choice {
 public:
  void add(Enum value) { bits_ |= 1U << static_cast<unsigned>(value); }
  bool allows(Enum value) const { return bits_ == 0 || (bits_ >> static_cast<unsigned>(value) & 1U) != 0; }

 private:
  unsigned bits_ = 0;
};

struct Filter {
  std::string search;  // every word must be found
  Choice<Api> apis;
  Choice<HostKind> kinds;
  Choice<DeviceType> types;
  Choice<Support> supports;
  Choice<Verdict> verdicts;
  std::vector<std::string> vendors;  // in any letter case
  std::vector<Rule> rules;
  const WorkloadInfo* with_figure = nullptr;
  // Called before each entry is held to the rules. It may throw to end a query that costs too much.
  std::function<void()> on_judging = [] {};
};

// Each key has a natural direction: names rise, and otherwise the best or the most comes first.
struct Order {
  enum class Key { name, support, verdict, reports, updated, figure };
  Key key = Key::name;
  const WorkloadInfo* workload = nullptr;
  bool reversed = false;
};
// An order by a figure goes by its workload's name.
constexpr auto names_of(Order::Key) { return std::array{"name", "support", "verdict", "reports", "updated"}; }

// A place in an order. It stays valid when entries come and go, its own included.
struct Cursor {
  double key = 0;
  std::string id;
};

struct Paging {
  std::size_t limit = SIZE_MAX;
  std::optional<Cursor> after;
};

// A value of a filter, and how many entries it would give beside the other filters.
struct FacetValue {
  std::string_view value;
  int count = 0;
};

struct Facet {
  std::string_view name;  // of its parameter
  std::vector<FacetValue> values;
};

// It points into the index.
struct Selection {
  std::vector<const Entry*> entries;
  std::size_t total = 0;
  std::size_t skipped = 0;  // that come before the cursor
  std::optional<Cursor> next;
  std::vector<Facet> facets;
};

Selection select(const catalog::Index& index, const Filter& filter, const Order& order = {},
                 const Paging& paging = {});

}  // namespace gpucensus::query
