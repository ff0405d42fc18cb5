// A registry as a running server holds it: one writer that commits in groups, readers, and the view.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <thread>

#include "server/catalog/view.hpp"
#include "server/registry/operations.hpp"
#include "server/store/readers.hpp"

namespace gpucensus {

class Registry {
 public:
  // The catalog must be this release's (see needs_rebuild).
  explicit Registry(const std::string& path);
  ~Registry();

  // Runs `edit` on the writer's thread, together with others that are waiting, and returns once all of
  // them are on disk. If one throws, none is kept and each caller gets the exception.
  void write(std::function<void(Change&)> edit);

  // Brings the view up to date with all that any process has committed.
  store::CatalogState refresh();

  const catalog::View& view() const { return view_; }
  store::Readers& readers() { return readers_; }

 private:
  struct Job {
    std::function<void(Change&)> edit;
    std::promise<void> done;
  };

  std::vector<Job> next_group();
  void write_groups();

  store::Database db_;
  store::Readers readers_;
  catalog::View view_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Job> waiting_;
  bool closing_ = false;
  std::thread writer_;
};

}  // namespace gpucensus
