// Opening, migrating, locking and copying the database, over SQLiteCpp.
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

template <class Action>
auto translating_errors(Action action) {
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    const int code = error.getErrorCode() & 0xFF;
    // A quota or a limit on file size shows as a failed write.
    const int detail = error.getExtendedErrorCode();
    const bool full = code == SQLITE_FULL || detail == SQLITE_IOERR_WRITE || detail == SQLITE_IOERR_SHMSIZE;
    throw Error(full                  ? Error::Kind::full
                : code == SQLITE_BUSY ? Error::Kind::busy
                                      : Error::Kind::other,
                error.what());
  }
}

// The database holds the key that addresses are hashed with, so only its owner may read it.
Descriptor open_private(const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (file.get() < 0)
    throw Error(Error::Kind::other, fmt::format("cannot open {}: {}", path, std::strerror(errno)));
  return file;
}

void sync_to_disk(const std::string& path) {
  if (fsync(open_private(path, O_RDONLY).get()) != 0) {
    throw Error(Error::Kind::other, fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  }
}

}  // namespace

struct Database::State {
  // SQLite before 3.51.3 can corrupt its log when two connections write or checkpoint at once. Every
  // write, with the checkpoint that its commit may run, holds this lock.
  Descriptor write_lock;
  std::unique_ptr<SQLite::Database> connection;
  std::unordered_map<const char*, SQLite::Statement> statements;
};

Rows::~Rows() { statement_.tryReset(); }

bool Rows::next() {
  return translating_errors([&] { return statement_.executeStep(); });
}

std::int64_t Rows::integer(int column) const { return statement_.getColumn(column).getInt64(); }

std::string_view Rows::bytes(int column) const {
  const SQLite::Column value = statement_.getColumn(column);
  const auto* data = static_cast<const char*>(value.getBlob());
  return {data, static_cast<std::size_t>(value.getBytes())};
}

Database::Database(const std::string& path, Mode mode) : state_(std::make_unique<State>()) {
  if (!std::filesystem::exists(path)) {
    if (mode != Mode::create)
      throw Error(Error::Kind::other, fmt::format("there is no database at {}: name it with --db", path));
    open_private(path, O_CREAT | O_WRONLY);
  }
  const std::string file = std::filesystem::canonical(path);
  const auto connect = [&](int flags) {
    state_->connection =
        std::make_unique<SQLite::Database>(file, flags | SQLITE_OPEN_NOMUTEX, kBusyTimeoutMs);
  };
  try {
    connect(SQLITE_OPEN_READONLY);
    if (schema_version() == 0 && mode == Mode::read) throw Error(Error::Kind::other, "it is empty");
    state_->connection->exec("PRAGMA cache_size = -512");  // the system caches the file for all readers
    if (mode == Mode::read) return;
    state_->write_lock = open_private(file + "-lock", O_CREAT | O_RDONLY);
    connect(SQLITE_OPEN_READWRITE);
    state_->connection->exec(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
        "PRAGMA cache_size = -8192; PRAGMA wal_autocheckpoint = 4096; PRAGMA journal_size_limit = 33554432");
    migrate();
  } catch (const std::runtime_error& error) {
    throw Error(Error::Kind::other, fmt::format("cannot use {}: {}", path, error.what()));
  }
}

Database::~Database() = default;

int Database::schema_version() {
  const auto number = [&](const char* sql) { return state_->connection->execAndGet(sql).getInt(); };
  if (number("SELECT count(*) FROM sqlite_master") == 0 && number("PRAGMA user_version") == 0) return 0;
  if (number("PRAGMA application_id") != kApplicationId)
    throw Error(Error::Kind::other, "it is not a gpucensus database");
  const int version = number("PRAGMA user_version");
  if (version < 0 || static_cast<std::size_t>(version) > migrations().size()) {
    throw Error(
        Error::Kind::other,
        fmt::format("a newer release made it (schema {}; this release knows {}). Upgrade gpucensus-server",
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

SQLite::Statement& Database::prepare(const char* sql, std::initializer_list<Value> values) {
  return *translating_errors([&] {
    SQLite::Statement& statement =
        state_->statements.try_emplace(sql, *state_->connection, sql).first->second;
    int index = 0;
    for (const Value& value : values) {
      ++index;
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

Rows Database::query(const char* sql, std::initializer_list<Value> values) {
  return Rows(prepare(sql, values));
}

int Database::run(const char* sql, std::initializer_list<Value> values) {
  query(sql, values).next();
  return sqlite3_changes(state_->connection->getHandle());
}

std::int64_t Database::last_row_id() const { return state_->connection->getLastInsertRowid(); }

void Database::back_up(const std::string& path) {
  namespace fs = std::filesystem;
  if (fs::exists(path))
    throw Error(Error::Kind::other, fmt::format("{} exists already: choose a new name", path));
  const std::string partial = fmt::format("{}.partial-{}", fs::absolute(path).string(), getpid());
  open_private(partial, O_CREAT | O_EXCL | O_WRONLY);
  try {
    run("VACUUM INTO ?", {partial});
    sync_to_disk(partial);
    fs::rename(partial, path);
    sync_to_disk(fs::absolute(path).parent_path());
  } catch (const std::runtime_error& error) {
    fs::remove(partial);
    throw Error(Error::Kind::other,
                fmt::format("cannot write {}: {}. Is its disk full?", path, error.what()));
  }
}

Transaction::Transaction(Database& database, Kind kind, std::chrono::seconds patience)
    : database_(database), kind_(kind) {
  if (kind == Kind::write) {
    const auto start = std::chrono::steady_clock::now();
    while (flock(database.state_->write_lock.get(), patience == kUnlimited ? LOCK_EX : LOCK_EX | LOCK_NB) !=
           0) {
      if (errno != EWOULDBLOCK && errno != EINTR)
        throw Error(Error::Kind::other, fmt::format("cannot lock the database: {}", std::strerror(errno)));
      if (std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start) >=
          patience) {
        throw Error(Error::Kind::busy, "another process is writing to the database");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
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
