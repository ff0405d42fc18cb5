// Keeps the catalog up to date with the database, on a thread of its own.
#pragma once

#include <condition_variable>
#include <thread>

#include "server/catalog/loader.hpp"

namespace gpucensus::catalog {

class Follower {
 public:
  // Returns once the first catalog is loaded.
  explicit Follower(store::Readers& readers);
  ~Follower();

  // Waits for a catalog that is no older than `wanted`. If none comes in time, it gives the latest that there
  // is. It throws whatever kept the catalog from being loaded.
  CatalogPtr catalog(const store::CatalogState& wanted, std::chrono::milliseconds timeout);

 private:
  void follow();

  Loader loader_;

  std::mutex mutex_;
  std::condition_variable asked_, loaded_;
  CatalogPtr latest_;
  std::exception_ptr failure_;  // of the last load
  std::uint64_t loads_begun_ = 0, loads_ended_ = 0;
  bool wanted_ = false;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace gpucensus::catalog
