// Opening, migrating and locking the database, over SQLiteCpp.
#include "server/store/database.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>

#include <cstring>
#include <filesystem>
#include <thread>
#include <unordered_map>

#include "schema/embedded.hpp"
#include "server/crypto.hpp"
#include "server/descriptor.hpp"

namespace gpucensus {
std::span<const EmbeddedFile> migrations();  // in the order of their numbers
}

namespace gpucensus::store {
namespace {

constexpr int kApplicationId = 0x47505543;  // "GPUC"
constexpr int kBusyTimeoutMs = 10'000;
constexpr std::uintmax_t kNearlyNoSpace = 65536;

// SQLite reports most failed writes as "disk I/O error" and does not keep errno, so the disk is asked.
Error explain(const SQLite::Exception& error, const std::string& path) {
  const int code = error.getErrorCode() & 0xFF;
  const int detail = error.getExtendedErrorCode();
  std::error_code unknown;
  const bool no_space = std::filesystem::space(path, unknown).available < kNearlyNoSpace;
  if (code == SQLITE_FULL || ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && no_space))
    return write_error(path, ENOSPC);
  if (detail == SQLITE_IOERR_WRITE || detail == SQLITE_IOERR_SHMSIZE) {
    return {Error::Kind::full, fmt::format("cannot write {}: check the disk quota, the limit on file size "
                                           "(ulimit -f) and the health of its disk",
                                           path)};
  }
  return {code == SQLITE_BUSY ? Error::Kind::busy : Error::Kind::other,
          fmt::format("cannot use {}: {}", path, error.what())};
}

template <class Action>
auto translating_errors(const std::string& path, Action action) {
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    throw explain(error, path);
  }
}

Descriptor open_or_create(const std::string& path) {
  Descriptor file(open(path.c_str(), O_CREAT | O_RDONLY | O_CLOEXEC, kPrivateFile));
  if (file.get() < 0) throw write_error(path, errno);
  return file;
}

// Calls `attempt` until it gives true, or until `timeout` has passed.
template <class Duration, class Attempt>
bool retry_for(Duration timeout, Attempt attempt) {
  const auto start = std::chrono::steady_clock::now();
  while (!attempt()) {
    if (std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start) >= timeout)
      return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

// Gives false if another process holds the lock.
bool lock_file(const Descriptor& file, int operation) {
  if (flock(file.get(), operation) == 0) return true;
  if (errno == EWOULDBLOCK || errno == EINTR) return false;
  throw Error(Error::Kind::other, fmt::format("cannot lock the database: {}", std::strerror(errno)));
}

}  // namespace

struct Database::State {
  std::string path;
  // SQLite before 3.51.3 can corrupt its log when two connections write or checkpoint at once. So every
  // write and every checkpoint holds this lock.
  Descriptor write_lock;
  std::unique_ptr<SQLite::Database> connection;
  std::unordered_map<const char*, SQLite::Statement> statements;
};

Rows::~Rows() { statement_.tryReset(); }

bool Rows::next() {
  return translating_errors(path_, [&] { return statement_.executeStep(); });
}

std::int64_t Rows::integer(int column) const { return statement_.getColumn(column).getInt64(); }

bool Rows::is_null(int column) const { return statement_.isColumnNull(column); }

double Rows::real(int column) const { return statement_.getColumn(column).getDouble(); }

std::string_view Rows::bytes(int column) const {
  const SQLite::Column value = statement_.getColumn(column);
  const auto* data = static_cast<const char*>(value.getBlob());
  return {data, static_cast<std::size_t>(value.getBytes())};
}

Database::Database(const std::string& path, Mode mode) : state_(std::make_unique<State>()) {
  if (!std::filesystem::exists(path)) {
    if (mode != Mode::create)
      throw Error(Error::Kind::other, fmt::format("there is no database at {}: name it with --db", path));
    open_or_create(path);
  }
  state_->path = path;
  const std::string file = std::filesystem::canonical(path);
  const auto connect = [&](int flags) {
    state_->connection =
        std::make_unique<SQLite::Database>(file, flags | SQLITE_OPEN_NOMUTEX, kBusyTimeoutMs);
  };
  translating_errors(path, [&] {
    connect(SQLITE_OPEN_READONLY);
    if (schema_version() == 0 && mode == Mode::read) refuse("it is empty");
    state_->connection->exec("PRAGMA cache_size = -512");  // the system caches the file for all readers
    if (mode == Mode::read) return;
    state_->write_lock = open_or_create(mode == Mode::copy ? file : file + "-lock");
    connect(SQLITE_OPEN_READWRITE);
    state_->connection->exec(mode == Mode::copy ? "PRAGMA journal_mode = MEMORY"
                                                : "PRAGMA journal_mode = WAL");
    state_->connection->exec(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -8192;"
        "PRAGMA wal_autocheckpoint = 4096; PRAGMA journal_size_limit = 33554432");
    migrate();
  });
}

Database::~Database() = default;

void Database::refuse(std::string_view cause) const {
  throw Error(Error::Kind::other, fmt::format("cannot use {}: {}", state_->path, cause));
}

int Database::schema_version() {
  const auto number = [&](const char* sql) { return state_->connection->execAndGet(sql).getInt(); };
  if (number("SELECT count(*) FROM sqlite_master") == 0 && number("PRAGMA user_version") == 0) return 0;
  if (number("PRAGMA application_id") != kApplicationId) refuse("it is not a gpucensus database");
  const int version = number("PRAGMA user_version");
  if (version < 0 || static_cast<std::size_t>(version) > migrations().size()) {
    refuse(fmt::format("a newer release made it (schema {}; this release knows {}). Upgrade gpucensus-server",
                       version, migrations().size()));
  }
  return version;
}

void Database::migrate() {
  if (static_cast<std::size_t>(schema_version()) == migrations().size()) return;
  Transaction transaction(*this, Transaction::Kind::write);
  for (const EmbeddedFile& migration : migrations().subspan(schema_version()))
    state_->connection->exec(std::string(migration.bytes));
  state_->connection->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                                       migrations().size()));
  run("INSERT OR IGNORE INTO settings VALUES ('address_key', ?)", {random_secret()});
  transaction.commit();
}

SQLite::Statement& Database::prepare(const char* sql, const std::vector<Value>& values) {
  return *translating_errors(state_->path, [&] {
    SQLite::Statement& statement =
        state_->statements.try_emplace(sql, *state_->connection, sql).first->second;
    int index = 0;
    for (const Value& value : values) {
      ++index;
      if (std::holds_alternative<std::monostate>(value)) statement.bind(index);
      if (const auto* real = std::get_if<double>(&value)) statement.bind(index, *real);
      if (const auto* integer = std::get_if<std::int64_t>(&value)) statement.bind(index, *integer);
      if (const auto* text = std::get_if<std::string_view>(&value)) statement.bind(index, std::string(*text));
      if (const auto* blob = std::get_if<Blob>(&value)) {
        statement.bind(index, static_cast<const void*>(blob->bytes.data()),
                       static_cast<int>(blob->bytes.size()));
      }
    }
    return &statement;
  });
}

Rows Database::query(const char* sql, const std::vector<Value>& values) {
  return {prepare(sql, values), state_->path};
}

int Database::run(const char* sql, const std::vector<Value>& values) {
  query(sql, values).next();
  return sqlite3_changes(state_->connection->getHandle());
}

std::int64_t Database::last_row_id() const { return state_->connection->getLastInsertRowid(); }

bool Database::empty_log(std::chrono::milliseconds timeout) {
  sqlite3* handle = state_->connection->getHandle();
  // SQLite's own waiting can outlast any number of short readers that overlap, so each attempt fails at once.
  // Once the log has been copied, new readers no longer use it, and a later attempt can truncate it.
  return retry_for(timeout, [&] {
    if (!lock_file(state_->write_lock, LOCK_EX | LOCK_NB)) return false;
    sqlite3_busy_timeout(handle, 0);
    const int code = sqlite3_wal_checkpoint_v2(handle, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    sqlite3_busy_timeout(handle, kBusyTimeoutMs);
    flock(state_->write_lock.get(), LOCK_UN);
    return code == SQLITE_OK;
  });
}

Transaction::Transaction(Database& database, Kind kind, std::chrono::seconds timeout)
    : database_(database), kind_(kind) {
  const auto lock = [&] {
    return lock_file(database.state_->write_lock, timeout == kUnlimited ? LOCK_EX : LOCK_EX | LOCK_NB);
  };
  if (kind == Kind::write && !retry_for(timeout, lock))
    throw Error(Error::Kind::busy, "another process is writing to the database");
  try {
    database.run(kind == Kind::write ? "BEGIN IMMEDIATE" : "BEGIN");
  } catch (...) {
    end();
    throw;
  }
}

void Transaction::commit() { database_.run("COMMIT"); }

void Transaction::end() noexcept {
  sqlite3* handle = database_.state_->connection->getHandle();
  if (sqlite3_get_autocommit(handle) == 0) sqlite3_exec(handle, "ROLLBACK", nullptr, nullptr, nullptr);
  if (kind_ == Kind::write) flock(database_.state_->write_lock.get(), LOCK_UN);
}

}  // namespace gpucensus::store
