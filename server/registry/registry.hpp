// A registry as a running server holds it: one writer that commits in groups, readers, and the catalog.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <optional>
#include <thread>

#include "server/catalog/follower.hpp"
#include "server/registry/operations.hpp"
#include "server/store/readers.hpp"

namespace gpucensus {

class Registry {
 public:
  // The catalog must be this release's (see needs_rebuild).
  explicit Registry(const std::string& path);
  ~Registry();

  // Runs `apply` on the writer's thread, together with others that are waiting, and returns once all of
  // them are on disk. If one throws, none is kept and each caller gets the exception.
  // An edit that deletes a report also waits until the report is erased from the database's files. If another
  // program prevents that by keeping a transaction open, this gives up waiting, and the erasure follows
  // later.
  void write(std::function<void(Edit&)> apply);

  // The catalog of all that any process has committed. Only while a very large change is being loaded, as
  // after a rebuild, does this give an earlier one.
  catalog::CatalogPtr catalog();

  store::Readers& readers() { return readers_; }

 private:
  using Clock = std::chrono::steady_clock;
  // Becomes ready when a deleted report is gone from the files. It is not valid if nothing was deleted.
  using Erased = std::shared_future<void>;

  struct Erasure {
    Erasure() : erased(done.get_future()) {}
    std::promise<void> done;
    Erased erased;
    Clock::time_point next_attempt = Clock::now();
  };

  struct Job {
    std::function<void(Edit&)> apply;
    std::promise<Erased> committed;
    bool deleted = false;
  };

  std::optional<std::vector<Job>> next_group();
  void commit(std::vector<Job>& group);
  void erase_deleted_reports();
  void keep_pace_with_catalog();
  void write_groups();

  store::Database db_;
  store::Readers readers_;
  catalog::Follower follower_;

  // Only the writer's thread uses these.
  std::optional<Erasure> erasure_;
  Clock::time_point last_checked_;
  store::CatalogState last_state_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Job> waiting_;
  bool closing_ = false;
  std::thread writer_;
};

}  // namespace gpucensus
