// The writer's thread.
#include "server/registry/registry.hpp"

namespace gpucensus {
namespace {

// How long a submission waits behind an operator's command before its sender is told to try again.
constexpr std::chrono::seconds kPatience{5};

// In a flood of writes, the view is brought up to date this often even if nobody reads it.
constexpr std::chrono::milliseconds kLongestLag{100};

}  // namespace

Registry::Registry(const std::string& path) : db_(path, store::Database::Mode::write), readers_(path) {
  view_.follow(db_);
  writer_ = std::thread(&Registry::write_groups, this);
}

Registry::~Registry() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  writer_.join();
}

void Registry::write(std::function<void(Change&)> edit) {
  std::future<void> done;
  {
    const std::lock_guard lock(mutex_);
    done = waiting_.emplace_back(Job{std::move(edit)}).done.get_future();
  }
  wake_.notify_one();
  done.get();
}

store::CatalogState Registry::refresh() {
  return readers_.with([&](store::Database& db) { return view_.follow(db); });
}

std::vector<Registry::Job> Registry::next_group() {
  std::unique_lock lock(mutex_);
  wake_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
  return std::exchange(waiting_, {});
}

void Registry::write_groups() {
  auto followed = std::chrono::steady_clock::now();
  for (auto group = next_group(); !group.empty(); group = next_group()) {
    std::size_t told = 0;
    try {
      {
        Change change(db_, catalog::Ledger::Start::as_it_is, kPatience);
        for (Job& job : group) job.edit(change);
        change.commit();
      }
      for (; told < group.size(); ++told) group[told].done.set_value();
      if (std::chrono::steady_clock::now() - followed < kLongestLag) continue;
      view_.follow(db_);
      followed = std::chrono::steady_clock::now();
    } catch (...) {
      // If only following failed, the next request follows again and meets the same error.
      for (; told < group.size(); ++told) group[told].done.set_exception(std::current_exception());
    }
  }
}

}  // namespace gpucensus
