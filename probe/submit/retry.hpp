// When to send a request again.
#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include "probe/submit/http.hpp"

namespace gpucensus {

inline constexpr int kMaxAttempts = 5;
inline constexpr std::chrono::seconds kLongestWait{120};

using Wait = std::function<void(std::string_view cause, std::chrono::milliseconds duration)>;

// Calls `send` until its reply is final or the attempts run out, and gives the last reply or NetworkError.
// Waits as long as Retry-After asks, and gives up at once if that is longer than kLongestWait.
HttpReply with_retries(const std::function<HttpReply()>& send, const Wait& wait);

}  // namespace gpucensus
