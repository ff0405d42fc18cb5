// Loads the catalog when a request asks for a newer one, and now and then without being asked.
#include "server/catalog/follower.hpp"

namespace gpucensus::catalog {
namespace {

constexpr std::chrono::seconds kUnaskedInterval{1};

}  // namespace

Follower::Follower(store::Readers& readers)
    : loader_(readers), latest_(loader_.load()), thread_(&Follower::follow, this) {}

Follower::~Follower() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  asked_.notify_one();
  thread_.join();
}

CatalogPtr Follower::catalog(const store::CatalogState& wanted, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  const auto is_recent = [&] {
    return latest_->state.epoch == wanted.epoch && latest_->state.change >= wanted.change;
  };
  if (is_recent()) return latest_;
  const std::uint64_t next_load = loads_begun_ + 1;
  wanted_ = true;
  asked_.notify_one();
  loaded_.wait_for(lock, timeout, [&] { return is_recent() || loads_ended_ >= next_load; });
  if (failure_ && !is_recent()) std::rethrow_exception(failure_);
  return latest_;
}

void Follower::follow() {
  auto released = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  while (!closing_) {
    asked_.wait_for(lock, kUnaskedInterval, [&] { return wanted_ || closing_; });
    if (closing_) return;
    wanted_ = false;
    ++loads_begun_;
    CatalogPtr catalog = latest_;
    std::exception_ptr failure;
    lock.unlock();
    try {
      catalog = loader_.load();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    latest_.swap(catalog);
    failure_ = failure;
    ++loads_ended_;
    loaded_.notify_all();
    lock.unlock();
    catalog.reset();  // Freeing the older catalog takes time, which readers need not wait for.
    if (std::chrono::steady_clock::now() - released >= kUnaskedInterval) {
      loader_.release_unused();
      released = std::chrono::steady_clock::now();
    }
    lock.lock();
  }
}

}  // namespace gpucensus::catalog
