// Allows each submitter so many requests a minute, and a minute's worth at once.
#pragma once

#include <algorithm>
#include <chrono>
#include <mutex>
#include <string>
#include <unordered_map>

namespace gpucensus::http {

class RateLimiter {
 public:
  using Clock = std::chrono::steady_clock;

  // A limit of zero allows every request.
  explicit RateLimiter(int per_minute)
      : interval_(per_minute > 0 ? kMinute / per_minute : Clock::duration()) {}

  // Gives zero if the request is allowed, and otherwise how long to wait. A refused request is not counted.
  std::chrono::seconds admit(const std::string& submitter, Clock::time_point time = Clock::now()) {
    if (interval_ == Clock::duration()) return {};
    const std::lock_guard lock(mutex_);
    if (time - swept_ > kMinute) {
      std::erase_if(refilled_at_, [&](const auto& known) { return known.second < time; });
      swept_ = time;
    }
    Clock::time_point& refilled_at = refilled_at_.try_emplace(submitter, time).first->second;
    const Clock::time_point next = std::max(refilled_at, time) + interval_;
    if (next - time > kMinute) return std::chrono::ceil<std::chrono::seconds>(next - time - kMinute);
    refilled_at = next;
    return {};
  }

 private:
  static constexpr Clock::duration kMinute = std::chrono::minutes(1);

  Clock::duration interval_;
  std::mutex mutex_;
  // When each submitter's allowance is whole again. Each request moves that later by one interval.
  std::unordered_map<std::string, Clock::time_point> refilled_at_;
  Clock::time_point swept_;
};

}  // namespace gpucensus::http
