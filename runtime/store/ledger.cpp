#include "store/ledger.hpp"

#include "store/checksum.hpp"

namespace oort::store {
namespace {

constexpr const char* schema = R"(
  CREATE TABLE logs (log INTEGER PRIMARY KEY, owner BLOB, head INTEGER, notes BLOB, tail INTEGER,
                     checksum INTEGER);
)";

uint64_t checksum_of(const StoredLog& log) {
  return checksum(log.record.owner + log.record.notes, {log.record.id, log.record.head, log.tail});
}

}  // namespace

std::vector<StoredLog> Ledger::read() {
  std::vector<StoredLog> logs;
  Database::read_if_sound(file_, [&](Database& database) {
    Statement rows = database.prepare("SELECT log, owner, head, notes, tail, checksum FROM logs");
    while (rows.step()) {
      StoredLog log{
          {rows.number(0), std::string(rows.bytes(1)), rows.number(2), std::string(rows.bytes(3))},
          rows.number(4)};
      if (checksum_of(log) == rows.number(5)) logs.push_back(std::move(log));
    }
  });
  return logs;
}

void Ledger::write(std::span<const StoredLog* const> logs) {
  try {
    if (!database_) {
      database_.emplace(file_, schema);
      database_->execute(
          "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 128;"
          "PRAGMA journal_size_limit = 524288");
    }
    database_->transaction([&] {
      Statement put = database_->prepare("REPLACE INTO logs VALUES (?, ?, ?, ?, ?, ?)");
      for (const StoredLog* log : logs) {
        const LogRecord& record = log->record;
        put.with(record.id, record.owner, record.head, record.notes, log->tail, checksum_of(*log))
            .step();
      }
    });
  } catch (const Error& error) {
    database_.reset();
    if (error.status() == OORT_INVALID) remove_database(file_);
    throw;
  }
}

void Ledger::sync() {
  if (database_) database_->execute("PRAGMA wal_checkpoint");
}

}  // namespace oort::store
