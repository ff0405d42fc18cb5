// Bounded retries with a doubling wait.
#include "probe/submit/retry.hpp"

#include <ctime>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

bool is_temporary(int status) {
  return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504) || status == 507;
}

// Retry-After is a number of seconds or a date.
seconds asked_wait(const std::string& header) {
  constexpr std::uint64_t kBeyondAnyWait = 1'000'000;
  if (!header.empty() && trim(header, kDigits).empty()) {
    return seconds(std::min(parse_integer(header).value_or(kBeyondAnyWait), kBeyondAnyWait));
  }
  std::tm date{};
  if (!strptime(header.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date)) return {};
  return seconds(timegm(&date) - std::time(nullptr));
}

}  // namespace

HttpReply with_retries(const std::function<HttpReply()>& send, const Wait& wait) {
  milliseconds backoff{250};
  for (int attempt = 1;; ++attempt, backoff *= 2) {
    try {
      HttpReply reply = send();
      const seconds asked = asked_wait(reply.retry_after);
      if (!is_temporary(reply.status) || attempt == kMaxAttempts || asked > kLongestWait) return reply;
      wait("it answered " + std::to_string(reply.status), std::max<milliseconds>(asked, backoff));
    } catch (const NetworkError& error) {
      if (!error.is_temporary() || attempt == kMaxAttempts) throw;
      wait(error.what(), backoff);
    }
  }
}

}  // namespace gpucensus
