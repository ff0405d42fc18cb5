// The writer's thread.
#include "server/registry/registry.hpp"

#include <utility>

namespace gpucensus {
namespace {

// How long a submission waits behind an operator's command before its sender is told to try again.
constexpr std::chrono::seconds kLockTimeout{5};

// In a flood of writes, the catalog may fall behind by about twice this much before writing waits for it.
constexpr std::chrono::milliseconds kLongestLag{50};
constexpr std::chrono::seconds kWriterWaitForCatalog{1};
constexpr std::chrono::seconds kReaderWaitForCatalog{10};

// Writes wait during an attempt at erasing, so one that a long reader blocks is short and is repeated later.
constexpr std::chrono::milliseconds kErasureAttempt{200};
constexpr std::chrono::seconds kErasurePause{1};
constexpr std::chrono::seconds kErasureTimeout{20};  // the probe waits 30 s for an answer

}  // namespace

Registry::Registry(const std::string& path)
    : db_(path, store::Database::Mode::write), readers_(path), follower_(readers_) {
  erasure_.emplace();  // a crash may have come between a deletion and its erasure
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

void Registry::write(std::function<void(Edit&)> apply) {
  std::future<Erased> committed;
  {
    const std::lock_guard lock(mutex_);
    committed = waiting_.emplace_back(Job{std::move(apply)}).committed.get_future();
  }
  wake_.notify_one();
  const Erased erased = committed.get();
  if (!erased.valid() || erased.wait_for(kErasureTimeout) == std::future_status::ready) return;
  std::fputs(
      "gpucensus-server: a withdrawn report is not yet erased from the database's files, because another "
      "program has a transaction open or the disk is full. It will be erased as soon as that ends\n",
      stderr);
}

catalog::CatalogPtr Registry::catalog() {
  return follower_.catalog(readers_.with(store::catalog_state), kReaderWaitForCatalog);
}

// Gives an empty group when it is time for another attempt at erasing, and nothing when the registry closes.
std::optional<std::vector<Registry::Job>> Registry::next_group() {
  std::unique_lock lock(mutex_);
  const auto ready = [&] { return closing_ || !waiting_.empty(); };
  wake_.wait_until(lock, erasure_ ? erasure_->next_attempt : Clock::time_point::max(), ready);
  if (closing_ && waiting_.empty()) return {};
  return std::exchange(waiting_, {});
}

void Registry::commit(std::vector<Job>& group) {
  try {
    Edit edit(db_, kLockTimeout);
    for (Job& job : group) {
      const std::int64_t deletions = db_.deletions();
      job.apply(edit);
      job.deleted = db_.deletions() != deletions;
    }
    edit.commit();
  } catch (...) {
    for (Job& job : group) job.committed.set_exception(std::current_exception());
    return;
  }
  for (Job& job : group) {
    if (job.deleted && !erasure_) erasure_.emplace();
    job.committed.set_value(job.deleted ? erasure_->erased : Erased());
  }
}

void Registry::erase_deleted_reports() {
  if (!erasure_ || Clock::now() < erasure_->next_attempt) return;
  erasure_->next_attempt = Clock::now() + kErasurePause;
  if (!db_.empty_log(kErasureAttempt)) return;
  erasure_->done.set_value();
  erasure_.reset();
}

// Waits for the catalog to have what was written up to the last check, and asks it to load what came since.
void Registry::keep_pace_with_catalog() {
  if (Clock::now() - last_checked_ < kLongestLag) return;
  follower_.catalog(last_state_, kWriterWaitForCatalog);
  last_state_ = store::catalog_state(db_);
  follower_.catalog(last_state_, {});
  last_checked_ = Clock::now();
}

void Registry::write_groups() {
  while (auto group = next_group()) {
    if (!group->empty()) commit(*group);
    try {
      erase_deleted_reports();
      keep_pace_with_catalog();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "gpucensus-server: %s\n", error.what());
    }
  }
}

}  // namespace gpucensus
