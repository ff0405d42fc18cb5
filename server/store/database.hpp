// One connection to a registry's SQLite file, for use by one thread at a time.
#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

// NOLINTNEXTLINE(readability-identifier-naming)
namespace SQLite {
class Statement;
}

namespace gpucensus::store {

class Error : public std::runtime_error {
 public:
  enum class Kind { full, busy, other };
  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

struct Blob {
  std::string_view bytes;
};
using Value = std::variant<std::int64_t, std::string_view, Blob>;

// The rows of a running statement. A view lasts until the next step.
class Rows {
 public:
  explicit Rows(SQLite::Statement& statement) : statement_(statement) {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  bool next();
  std::int64_t integer(int column) const;
  std::string_view bytes(int column) const;

 private:
  SQLite::Statement& statement_;
};

class Database {
 public:
  // `write` and `create` bring the file up to this release's schema. Any mode refuses, untouched, a file
  // that a newer release or another program made.
  enum class Mode { read, write, create };
  Database(const std::string& path, Mode mode);
  ~Database();

  // `sql` is a literal: each is prepared once, and must not be run again while its rows are being read.
  Rows query(const char* sql, std::initializer_list<Value> values = {});
  // Gives the number of rows changed.
  int run(const char* sql, std::initializer_list<Value> values = {});
  std::int64_t last_row_id() const;

  // Writes a consistent copy to a new file, while others go on reading and writing.
  void back_up(const std::string& path);

 private:
  friend class Transaction;
  struct State;

  SQLite::Statement& prepare(const char* sql, std::initializer_list<Value> values);
  int schema_version();
  void migrate();

  std::unique_ptr<State> state_;
};

// Rolls back unless committed. A commit returns once the disk has the data.
class Transaction {
 public:
  enum class Kind { read, write };
  static constexpr std::chrono::seconds kUnlimited = std::chrono::seconds::max();

  // A write waits for other processes' writes, and throws Error::Kind::busy when `patience` ends.
  Transaction(Database& database, Kind kind, std::chrono::seconds patience = kUnlimited);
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
