// Addresses and retries. Nothing here opens a connection; tests/commands does that with the real binary.
#include <doctest/doctest.h>

#include <cstdlib>
#include <ctime>
#include <vector>

#include "probe/submit/registry_client.hpp"
#include "probe/submit/retry.hpp"

using namespace gpucensus;

namespace {

using Waits = std::vector<long long>;

// The milliseconds waited when every reply is this one.
Waits waits_for(const HttpReply& reply) {
  Waits waits;
  const HttpReply last =
      with_retries([&] { return reply; }, [&](auto, auto duration) { waits.push_back(duration.count()); });
  CHECK(last.status == reply.status);
  return waits;
}

}  // namespace

TEST_CASE("an address is taken as people paste it") {
  for (const char* text : {"https://gpus.example/lab", " HTTPS://Gpus.Example:443/lab/ ",
                           "https://gpus.example/lab/submit", "https://gpus.example/lab/api/v1/reports"}) {
    CHECK(parse_registry_url(text).text() == "https://gpus.example/lab");
  }
  CHECK(parse_registry_url("http://[::1]:8080/").origin == "http://[::1]:8080");
}

TEST_CASE("what is no address is refused") {
  for (const char* text : {"", "127.0.0.1:8080", "ftp://a.example", "http://", "http://:80",
                           "http://a.example:", "http://a.example:0", "http://a.example:65536",
                           "http://a.example:0x50", "http://me:secret@a.example", "http://a.example/?q=1",
                           "http://a.example/a\r\nb", "http://a b", "http://[::1", "http://[]"}) {
    CHECK_THROWS_AS(parse_registry_url(text), std::invalid_argument);
  }
}

TEST_CASE("a submit token does not cross a network unencrypted unless that is asked for") {
  const auto make_client = [](const char* url) { return RegistryClient(parse_registry_url(url), {}); };
  setenv("GPUCENSUS_TOKEN", "secret", 1);
  unsetenv("GPUCENSUS_TRUST_HTTP");
  for (const char* url : {"https://gpus.example", "http://localhost:1", "http://127.0.0.1", "http://[::1]:1"})
    CHECK_NOTHROW(make_client(url));
  for (const char* url : {"http://gpus.example", "http://127.gpus.example"})
    CHECK_THROWS_AS(make_client(url), std::invalid_argument);
  setenv("GPUCENSUS_TRUST_HTTP", "1", 1);
  CHECK_NOTHROW(make_client("http://gpus.example"));
}

TEST_CASE("only a passing failure is retried, a bounded number of times") {
  CHECK(waits_for({503}) == Waits{250, 500, 1000, 2000});
  for (const int status : {201, 301, 400, 401, 409, 501}) CHECK(waits_for({status}).empty());

  for (const bool is_temporary : {true, false}) {
    int attempts = 0;
    const auto send = [&]() -> HttpReply {
      ++attempts;
      throw NetworkError("no reply", is_temporary);
    };
    CHECK_THROWS_AS(with_retries(send, [](auto, auto) {}), NetworkError);
    CHECK(attempts == (is_temporary ? kMaxAttempts : 1));
  }
}

TEST_CASE("Retry-After is honoured, as seconds or a date, and never cut short") {
  CHECK(waits_for({.status = 429, .retry_after = "7"}) == Waits(4, 7000));
  CHECK(waits_for({.status = 429, .retry_after = "-3"}).front() == 250);
  CHECK(waits_for({.status = 429, .retry_after = "Sun, 06 Nov 1994 08:49:37 GMT"}).front() == 250);
  CHECK(waits_for({.status = 429, .retry_after = "121"}).empty());
  CHECK(waits_for({.status = 429, .retry_after = std::string(30, '9')}).empty());

  const std::time_t soon = std::time(nullptr) + 100;
  std::string date(64, '\0');
  date.resize(std::strftime(date.data(), date.size(), "%a, %d %b %Y %H:%M:%S GMT", std::gmtime(&soon)));
  CHECK(waits_for({.status = 503, .retry_after = date}).front() > 50'000);
}
