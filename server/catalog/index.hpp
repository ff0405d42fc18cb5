// All entries in the order of their ids, with what filters and orders read laid out in columns beside them.
// An index never changes, so any number of requests can read it without a lock.
#pragma once

#include <map>

#include "server/catalog/distribution.hpp"
#include "server/catalog/search.hpp"

namespace gpucensus::catalog {

// What every list reads of every entry.
struct Labels {
  Api api = Api::opencl;
  HostKind kind = HostKind::unknown;
  DeviceType type = DeviceType::gpu;
  Support support = Support::claimed;
  std::uint32_t vendor = 0;  // its place in Index::vendors
  std::uint32_t reports = 0;
};

struct Figures {
  std::vector<double> values;  // of each entry's shown driver; zero for none
  Distribution distribution;
};

// By id, the entry that now stands there, or null where one has gone.
using EntryUpdates = std::map<std::string, EntryPtr>;

class Index {
 public:
  Index() : Index(nullptr, {}) {}
  // A copy of `earlier`, if there is one, with the updates made.
  Index(const Index* earlier, const EntryUpdates& updates);

  // An entry has the same place in each of these.
  std::span<const EntryPtr> entries() const { return entries_; }
  std::span<const Labels> labels() const { return labels_; }
  std::span<const SearchText> search_texts() const { return search_texts_; }
  // Those of a user's test are gathered when they are asked for, since there may be any number of tests.
  std::shared_ptr<const Figures> figures(const WorkloadInfo& workload) const;

  std::span<const std::string> vendors() const { return vendors_; }

  // The place of the first entry whose id is not before `id`.
  std::size_t place_of(std::string_view id) const;
  // A model that was listed without its GPU keeps that address once the GPU is known.
  EntryPtr find(std::string_view id) const;

 private:
  void copy_from(const Index& earlier, std::size_t first, std::size_t end);
  void append(const EntryPtr& entry, std::uint32_t vendor);
  void count_figures(const Entry& entry, int step);
  void drop_unused_vendors();

  std::vector<EntryPtr> entries_;
  std::vector<Labels> labels_;
  std::vector<SearchText> search_texts_;
  std::map<std::string_view, Figures> figures_;  // by workload
  std::vector<std::string> vendors_;
};

}  // namespace gpucensus::catalog
