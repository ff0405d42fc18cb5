// The parts of the server whose behaviour a client cannot see quickly, or at all.
#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>

#include "server/http/address.hpp"
#include "server/http/rate_limiter.hpp"
#include "server/store/database.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a rate limit allows a minute's worth at once, and then one more after the wait that it names") {
  http::RateLimiter limiter(6);
  const auto start = http::RateLimiter::Clock::now();
  const auto wait = [&](std::chrono::seconds later) { return limiter.admit("a", start + later).count(); };
  for (int i = 0; i < 6; ++i) CHECK(wait(0s) == 0);
  CHECK(wait(0s) == 10);
  CHECK(wait(9s) == 1);
  CHECK(wait(10s) == 0);
  CHECK(wait(10s) == 10);
  for (int i = 0; i < 6; ++i) CHECK(wait(1h) == 0);
  CHECK(wait(1h) == 10);
}

TEST_CASE("a network holds the addresses of its prefix, in either family") {
  const auto holds = [](const char* network, const char* address) {
    return http::Network::parse(network).value().contains(http::Address::parse(address).value());
  };
  CHECK(holds("172.16.0.0/12", "172.31.255.255"));
  CHECK_FALSE(holds("172.16.0.0/12", "172.32.0.0"));
  CHECK(holds("192.0.2.1", "::ffff:192.0.2.1"));
  CHECK_FALSE(holds("192.0.2.1", "192.0.2.2"));
  CHECK_FALSE(holds("0.0.0.0/0", "2001:db8::1"));
  CHECK(holds("fc00::/7", "fdff::1"));
  for (const char* text : {"", "proxy", "192.0.2.0/33", "192.0.2.0/", "::/129", "::/-1"})
    CHECK_FALSE(http::Network::parse(text).has_value());
}

TEST_CASE("a commit waits for the disk, and only one connection may write or checkpoint at a time") {
  const auto folder = std::filesystem::temp_directory_path() / ("gpucensus-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  {
    store::Database first(folder / "registry.db", store::Database::Mode::create);
    store::Database second(folder / "registry.db", store::Database::Mode::write);
    const auto setting = [&](const char* sql) {
      store::Rows rows = second.query(sql);
      return std::string(rows.next() ? rows.bytes(0) : "");
    };
    CHECK(setting("PRAGMA journal_mode") == "wal");
    CHECK(setting("PRAGMA synchronous") == "2");

    // SQLite's own lock ends with the commit, before the checkpoint.
    store::Transaction writing(first, store::Transaction::Kind::write);
    writing.commit();
    CHECK_THROWS_AS(store::Transaction(second, store::Transaction::Kind::write, 0s), store::Error);
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace gpucensus
