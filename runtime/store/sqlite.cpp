#include "store/sqlite.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include "base/descriptor.hpp"
#include "base/log.hpp"

namespace oort::store {
namespace {

namespace fs = std::filesystem;

int check(sqlite3* database, int result) {
  const int primary = result & 0xFF;
  if (primary == SQLITE_OK || primary == SQLITE_ROW || primary == SQLITE_DONE) return primary;
  // With fixed statements, a plain error or a broken constraint means that the schema is damaged.
  const bool damaged = primary == SQLITE_CORRUPT || primary == SQLITE_NOTADB ||
                       primary == SQLITE_ERROR || primary == SQLITE_CONSTRAINT ||
                       primary == SQLITE_READONLY || result == SQLITE_IOERR_READ ||
                       result == SQLITE_IOERR_SHORT_READ || result == SQLITE_IOERR_CORRUPTFS;
  throw Error(sqlite3_errmsg(database), damaged ? OORT_INVALID : OORT_UNAVAILABLE);
}

}  // namespace

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

void Statement::reset() { sqlite3_reset(statement_.get()); }

void Statement::bind(int index, uint64_t number) {
  sqlite3_bind_int64(statement_.get(), index, static_cast<int64_t>(number));
}

void Statement::bind(int index, std::string_view bytes) {
  check(sqlite3_db_handle(statement_.get()),
        sqlite3_bind_blob64(statement_.get(), index, bytes.empty() ? "" : bytes.data(),
                            bytes.size(), SQLITE_STATIC));
}

bool Statement::step() {
  return check(sqlite3_db_handle(statement_.get()), sqlite3_step(statement_.get())) == SQLITE_ROW;
}

uint64_t Statement::number(int column) const {
  return static_cast<uint64_t>(sqlite3_column_int64(statement_.get(), column));
}

std::string_view Statement::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Database::Close::operator()(sqlite3* database) const { sqlite3_close_v2(database); }

Database::Database(const fs::path& file) { open(file, 0); }

Database::Database(const fs::path& file, const char* schema) {
  open(file, SQLITE_OPEN_CREATE);
  if (pragma("schema_version") != 0) return;
  execute("PRAGMA journal_mode = WAL");
  transaction([&] {
    execute(schema);
    execute(fmt::format("PRAGMA user_version = {0}; PRAGMA application_id = {0}", format_version)
                .c_str());
  });
  sync_folder(file.parent_path());
}

void Database::read_if_sound(const fs::path& file, const std::function<void(Database&)>& read) {
  if (!exists(file)) return;
  try {
    Database database(file);
    if (database.pragma("schema_version") != 0) read(database);
  } catch (const Error& error) {
    if (error.status() != OORT_INVALID) throw error.within(file.string());
    set_aside(file, error);
  }
}

void Database::open(const fs::path& file, int flags) {
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(
      file.c_str(), &opened,
      flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE, nullptr);
  database_.reset(opened);
  check(opened, result);
  // Exclusive locking keeps the log's index in memory, so a full disk cannot keep a file shut.
  execute(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA cache_size = -256;"
      "PRAGMA cell_size_check = ON");
  // The version is written twice, so that damage to one is not taken for a newer format.
  if (const uint64_t found = pragma("user_version");
      found > format_version && found == pragma("application_id")) {
    throw NewerFormat(fmt::format("{} has format {}, and this Oort reads up to {}: upgrade it",
                                  file.string(), found, format_version));
  }
}

uint64_t Database::pragma(const std::string& name) {
  Statement query = prepare(("PRAGMA " + name).c_str());
  query.step();
  return query.number(0);
}

void Database::execute(const char* sql) {
  check(database_.get(), sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr));
}

Statement Database::prepare(const char* sql) {
  sqlite3_stmt* prepared = nullptr;
  check(database_.get(), sqlite3_prepare_v2(database_.get(), sql, -1, &prepared, nullptr));
  Statement statement;
  statement.statement_.reset(prepared);
  return statement;
}

void Database::roll_back() { sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

void Database::abandon() {
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void Database::set_aside(const fs::path& file, const Error& damage) {
  const fs::path aside = file.string() + ".damaged";
  log::error("{} is damaged ({}); it is now {}", file.string(), damage.what(), aside.string());
  std::error_code ignored;
  fs::rename(file, aside, ignored);
  remove_database(file);
}

void remove_database(const fs::path& file) {
  std::error_code ignored;
  for (const char* suffix : {"", "-wal", "-journal"}) fs::remove(file.string() + suffix, ignored);
}

void sync_folder(const fs::path& folder) {
  const std::string action = "cannot sync " + folder.string();
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), action);
  if (fsync(opened.get()) != 0) throw Error::from_errno(action, OORT_UNAVAILABLE);
}

}  // namespace oort::store
