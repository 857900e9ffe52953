#include "state_file.hpp"

#include "oort/error.hpp"

namespace oort::keyed_state {
namespace {

constexpr int longest_wait_for_writer_ms = 5000;

Value first_column(sqlite3_stmt* row, Arena arena) {
  switch (sqlite3_column_type(row, 0)) {
    case SQLITE_NULL:
      return Value::null();
    case SQLITE_INTEGER:
      return Value::integer(sqlite3_column_int64(row, 0));
    case SQLITE_FLOAT:
      return Value::real(sqlite3_column_double(row, 0));
    default:
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(row, 0));
      return arena.bytes({bytes, static_cast<size_t>(sqlite3_column_bytes(row, 0))});
  }
}

}  // namespace

Value StateFile::find(std::string_view key, Arena arena) {
  if (!is_open() && !open()) return Value::null();
  sqlite3_bind_text64(select_.get(), 1, key.data(), key.size(), SQLITE_STATIC, SQLITE_UTF8);
  const int status = sqlite3_step(select_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail();
  const Value found = status == SQLITE_ROW ? first_column(select_.get(), arena) : Value::null();
  sqlite3_reset(select_.get());
  return found;
}

bool StateFile::is_open() const {
  if (!select_) return false;
  int replaced = 0;
  sqlite3_file_control(database_.get(), nullptr, SQLITE_FCNTL_HAS_MOVED, &replaced);
  return replaced == 0;
}

bool StateFile::open() {
  close();
  if (!exists(path_)) return false;
  sqlite3* database = nullptr;
  const int opened = sqlite3_open_v2(path_.c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
  database_.reset(database);
  if (opened != SQLITE_OK) fail();
  sqlite3_busy_timeout(database, longest_wait_for_writer_ms);

  const int table = sqlite3_table_column_metadata(database, nullptr, "keyed_state", nullptr,
                                                  nullptr, nullptr, nullptr, nullptr, nullptr);
  if (table == SQLITE_ERROR) return false;
  sqlite3_stmt* select = nullptr;
  if (table != SQLITE_OK ||
      sqlite3_prepare_v2(database, "SELECT val FROM keyed_state WHERE key = ?", -1, &select,
                         nullptr) != SQLITE_OK) {
    fail();
  }
  select_.reset(select);
  return true;
}

void StateFile::close() {
  select_.reset();
  database_.reset();
}

void StateFile::fail() {
  const std::string reason = sqlite3_errmsg(database_.get());
  close();
  throw Error("cannot read " + path_.filename().string() + ": " + reason);
}

}  // namespace oort::keyed_state
