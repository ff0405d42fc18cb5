// One connection to a registry's SQLite file, for use by one thread at a time.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server/store/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
namespace SQLite {
class Statement;
}

namespace gpucensus::store {

// The database holds the key that addresses are hashed with, so only its owner may read it or a copy of it.
inline constexpr int kPrivateFile = 0600;

struct Blob {
  std::string_view bytes;
};
using Value =
    std::variant<std::monostate, std::int64_t, double, std::string_view, Blob>;  // monostate is NULL

// The rows of a running statement. What `bytes` gives is valid until the next call of `next`.
class Rows {
 public:
  Rows(SQLite::Statement& statement, const std::string& path) : statement_(statement), path_(path) {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  bool next();
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string_view bytes(int column) const;

 private:
  SQLite::Statement& statement_;
  const std::string& path_;  // of the database, for error messages
};

class Database {
 public:
  // `write` and `create` migrate the file to this release's schema. `copy` fills an empty file that nobody
  // else has open, and writes no log. Every mode refuses a file that a newer release or another program made.
  enum class Mode { read, write, create, copy };
  Database(const std::string& path, Mode mode);
  ~Database();

  // `sql` must last as long as the connection: each is prepared once, and must not be run again while its
  // rows are being read.
  Rows query(const char* sql, const std::vector<Value>& values = {});
  // Gives the number of rows changed.
  int run(const char* sql, const std::vector<Value>& values = {});
  std::int64_t last_row_id() const;

  // A deleted row is overwritten, but older copies of it stay on disk until `empty_log` succeeds. Whoever
  // deletes a user's data notes it here, so that the owner of the connection knows to call that.
  void note_deletion() { ++deletions_; }
  std::int64_t deletions() const { return deletions_; }

  // Moves the write-ahead log into the database and truncates it. Gives false if other connections were
  // reading or writing for all of `timeout`, or if the disk has no room. Readers are never held up.
  bool empty_log(std::chrono::milliseconds timeout);

 private:
  friend class Transaction;
  struct State;

  SQLite::Statement& prepare(const char* sql, const std::vector<Value>& values);
  [[noreturn]] void refuse(std::string_view cause) const;
  int schema_version();
  void migrate();

  std::unique_ptr<State> state_;
  std::int64_t deletions_ = 0;
};

// Rolls back unless committed. A commit returns once the disk has the data.
class Transaction {
 public:
  enum class Kind { read, write };
  static constexpr std::chrono::seconds kUnlimited = std::chrono::seconds::max();

  // A write waits for other processes' writes, and throws Error::Kind::busy once `timeout` has passed.
  Transaction(Database& database, Kind kind, std::chrono::seconds timeout = kUnlimited);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() { end(); }

  void commit();

 private:
  void end() noexcept;

  Database& database_;
  Kind kind_;
};

}  // namespace gpucensus::store
