// Read-only connections, shared by the threads that serve requests.
#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "server/store/database.hpp"

namespace gpucensus::store {

class Readers {
 public:
  // All are opened now, so that reading needs no new file when descriptors or disk space run out.
  explicit Readers(const std::string& path) {
    for (std::ptrdiff_t i = 0; i < kCount; ++i)
      idle_.push_back(std::make_unique<Database>(path, Database::Mode::read));
  }

  // Lends a connection to `action`, which must not ask for a second.
  template <class Action>
  auto with(Action action) {
    const Loan loan(*this);
    return action(*loan.database);
  }

 private:
  static constexpr std::ptrdiff_t kCount = 8;

  struct Loan {
    explicit Loan(Readers& lender) : readers(lender) {
      std::unique_lock lock(readers.mutex_);
      readers.returned_.wait(lock, [&] { return !readers.idle_.empty(); });
      database = std::move(readers.idle_.back());
      readers.idle_.pop_back();
    }
    ~Loan() {
      const std::lock_guard lock(readers.mutex_);
      readers.idle_.push_back(std::move(database));
      readers.returned_.notify_one();
    }
    Readers& readers;
    std::unique_ptr<Database> database;
  };

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Database>> idle_;
};

}  // namespace gpucensus::store
