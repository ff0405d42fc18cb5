// Filters, sorts and pages the entries.
#pragma once

#include "server/catalog/index.hpp"

namespace gpucensus::catalog {

// The enumerators that a filter allows. Choosing none allows all.
class Choice {
 public:
  void add(auto value) { bits_ |= 1U << static_cast<unsigned>(value); }
  bool allows(auto value) const { return bits_ == 0 || (bits_ >> static_cast<unsigned>(value) & 1U) != 0; }

 private:
  unsigned bits_ = 0;
};

struct Filter {
  std::string search;  // every word must be found
  Choice apis, kinds, types, supports, verdicts;
  std::vector<std::string> vendors;  // in any letter case
  std::vector<Rule> rules;
  const WorkloadInfo* with_figure = nullptr;
};

// Each key has a natural direction: names rise, and otherwise the best or the most comes first.
struct Order {
  enum class Key { name, support, verdict, reports, updated, figure };
  Key key = Key::name;
  const WorkloadInfo* workload = nullptr;
  bool reversed = false;
};

// A place in an order. It holds when entries come and go, its own included.
struct Cursor {
  double key = 0;
  std::string id;
};

// For each value of a filter, how many entries it would give beside the other filters.
struct Facets {
  std::array<std::int32_t, 8> apis{}, kinds{}, types{}, supports{}, verdicts{};
  std::vector<std::pair<Text, std::int32_t>> vendors;  // the commonest first
};

struct Selection {
  std::vector<EntryPtr> entries;
  std::size_t total = 0;
  std::size_t skipped = 0;  // that come before the cursor
  std::optional<Cursor> next;
  Facets facets;
};

inline constexpr std::size_t kEveryEntry = SIZE_MAX;

Selection select(const Index& index, const Filter& filter, const Order& order = {},
                 std::size_t limit = kEveryEntry, const std::optional<Cursor>& after = {});

}  // namespace gpucensus::catalog
