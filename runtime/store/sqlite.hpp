// SQLite, with RAII and exceptions. An Error with OORT_INVALID means that the file is damaged; with
// OORT_UNAVAILABLE, that the same call may work later.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "oort/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace oort::store {

/// The version of everything in a data folder. docs/storage.md describes it.
inline constexpr int format_version = 1;

/// A later Oort wrote the file. Unlike damage, this must stop the program rather than be repaired.
class NewerFormat : public std::runtime_error {
  using runtime_error::runtime_error;
};

class Statement {
 public:
  /// Starts it afresh with these parameters: integers, and bytes that must last until it is done.
  template <class... Parameters>
  Statement& with(const Parameters&... parameters) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, parameters), ...);
    return *this;
  }

  /// Moves to the next row, or runs a statement that has none. False once it is done.
  bool step();

  [[nodiscard]] uint64_t number(int column) const;
  /// Valid until the next step.
  [[nodiscard]] std::string_view bytes(int column) const;

 private:
  friend class Database;
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  void reset();
  void bind(int index, uint64_t number);
  void bind(int index, std::string_view bytes);

  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
};

/// One of Oort's own files, open in this process alone.
class Database {
 public:
  /// Opens a file that exists. Throws NewerFormat if it is of one.
  explicit Database(const std::filesystem::path& file);
  /// Also creates it, in WAL mode, with the tables of `schema`, if it has none.
  Database(const std::filesystem::path& file, const char* schema);

  /// Gives `read` the database, if it exists and has tables. It creates nothing, so it works on a
  /// full disk. A damaged file is set aside.
  static void read_if_sound(const std::filesystem::path& file,
                            const std::function<void(Database&)>& read);
  static void set_aside(const std::filesystem::path& file, const Error& damage);

  void execute(const char* sql);
  [[nodiscard]] Statement prepare(const char* sql);

  /// Commits if `body` returns, and rolls back if anything throws.
  template <class Body>
  void transaction(Body body) {
    execute("BEGIN");
    try {
      body();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  /// The file is about to be removed, so closing need not write to it.
  void abandon();

 private:
  struct Close {
    void operator()(sqlite3* database) const;
  };

  void open(const std::filesystem::path& file, int flags);
  [[nodiscard]] uint64_t pragma(const std::string& name);
  void roll_back();

  std::unique_ptr<sqlite3, Close> database_;
};

/// Removes a database and its write-ahead log, if they are there.
void remove_database(const std::filesystem::path& file);

/// Makes the names in a folder as durable as their content.
void sync_folder(const std::filesystem::path& folder);

}  // namespace oort::store
