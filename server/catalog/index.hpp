// All entries in the order of their ids, with what filtering and sorting read laid out side by side.
#pragma once

#include <bitset>

#include "server/catalog/entry.hpp"

namespace gpucensus::catalog {

// A bit for each pair of neighbouring letters, which rules out most entries without reading their text.
using LetterPairs = std::bitset<256>;
LetterPairs letter_pairs(std::string_view text);

struct Row {
  explicit Row(EntryPtr from);

  EntryPtr entry;
  const Record* shown;
  LetterPairs pairs;
  std::int64_t updated;
  std::int32_t reports;
  Text id;
};

// What every list reads of every entry, and so is kept small.
struct Labels {
  Text vendor;
  std::uint8_t api = 0, kind = 0, type = 0, support = 0;  // enumerators
};

// How many entries have each figure of one workload, in steps of about 7%.
class Distribution {
 public:
  static constexpr int kBinsPerDecade = 32;
  static constexpr int kLowestDecade = -4;
  static constexpr int kBins = 14 * kBinsPerDecade;

  static int bin_of(double figure);
  // By a whole bin or more.
  static bool is_slower(double figure, double than, Unit unit);

  void add(double figure, int step);
  std::int32_t total() const { return total_; }
  std::int32_t count(int bin) const { return counts_[bin]; }
  std::int32_t slower_than(double figure, Unit unit) const;

 private:
  std::array<std::int32_t, kBins> counts_{};
  std::int32_t total_ = 0;
};

class Index {
 public:
  // Takes the first out and puts the second in; an id in both is replaced.
  void update(std::span<const EntryPtr> old_entries, std::vector<EntryPtr> new_entries);

  std::span<const Row> rows() const { return rows_; }
  std::span<const Labels> labels() const { return labels_; }
  // The place of the first row whose id is not before `id`.
  std::size_t place_of(std::string_view id) const;
  // A model that was listed without its GPU keeps that address once the GPU is known.
  EntryPtr find(std::string_view id) const;

  // By the row's place; zero for none.
  std::span<const Decimal> figures(const WorkloadInfo& workload) const {
    return figures_[index_of(workload)];
  }
  const Distribution& distribution(const WorkloadInfo& workload) const {
    return distributions_[index_of(workload)];
  }

 private:
  void count(const Entry& entry, int step);
  void set_columns(std::size_t place);

  std::vector<Row> rows_;
  std::vector<Labels> labels_;
  PerWorkload<std::vector<Decimal>> figures_;
  PerWorkload<Distribution> distributions_;
};

}  // namespace gpucensus::catalog
