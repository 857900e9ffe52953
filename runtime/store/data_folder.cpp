#include "store/data_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <fstream>

#include "base/fail.hpp"
#include "base/log.hpp"
#include "store/checksum.hpp"

namespace oort::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* state_file = "state.db";
constexpr const char* state_schema =
    "CREATE TABLE state (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB)";

/// Only its owner may look inside, since it holds the users' data.
fs::path prepared(const fs::path& folder) {
  std::error_code error;
  if (create_directories(folder, error)) {
    permissions(folder, fs::perms::owner_all);
    sync_folder(canonical(folder).parent_path());
  }
  if (error) fail("cannot make the data folder {}: {}", folder.string(), error.message());
  return canonical(folder);
}

/// The folder itself is locked, which needs no free space and leaves nothing stale.
int locked(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    close(descriptor);
    fail("the data folder {} is in use by another process", folder.string());
  }
  return descriptor;
}

}  // namespace

DataFolder::DataFolder(const fs::path& folder)
    : folder_(prepared(folder)),
      lock_(locked(folder_), "cannot open " + folder_.string()),
      pages_(folder_ / "cache") {
  Database::read_if_sound(folder_ / state_file, [&](Database& database) {
    Statement rows = database.prepare("SELECT key, checksum, value FROM state");
    while (rows.step()) {
      if (checksum(rows.bytes(2), {checksum(rows.bytes(0))}) == rows.number(1)) {
        values_.emplace(rows.bytes(0), rows.bytes(2));
      } else {
        log::error("the saved state of {} is damaged, and is not used", rows.bytes(0));
      }
    }
  });
}

std::string DataFolder::node_id() {
  constexpr size_t id_size = 16;
  std::string machine;
  std::ifstream("/etc/machine-id") >> machine;
  const std::string machine_hash = fmt::format("{:016x}", checksum(machine));
  std::string& saved = values_["node"];
  if (!saved.ends_with(machine_hash)) {
    // Not random, so that it comes out the same again if it cannot be saved, or is lost.
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    saved =
        fmt::format("{:016x}{}", checksum(machine + name.data() + folder_.string()), machine_hash);
    try {
      put({{"node", saved}}, false);
    } catch (const Error& error) {
      log::warning("cannot write to {}: {}", folder_.string(), error.what());
    }
  }
  return saved.substr(0, id_size);
}

uint64_t DataFolder::usual_floor() const {
  std::error_code unknown;
  return std::min<uint64_t>(uint64_t{128} << 20U, fs::space(folder_, unknown).capacity / 20);
}

void DataFolder::put(const Values& values, bool synced) {
  try {
    if (!state_) state_.emplace(folder_ / state_file, state_schema);
    state_->execute(synced ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    state_->transaction([&] {
      Statement set = state_->prepare("REPLACE INTO state VALUES (?, ?, ?)");
      Statement unset = state_->prepare("DELETE FROM state WHERE key = ?");
      for (const auto& [key, value] : values) {
        (value.empty() ? unset.with(key) : set.with(key, checksum(value, {checksum(key)}), value))
            .step();
      }
    });
  } catch (const Error& error) {
    state_.reset();
    if (error.status() == OORT_INVALID) Database::set_aside(folder_ / state_file, error);
    throw;
  }
}

uint64_t DataFolder::free_bytes() {
  std::error_code unknown;
  return fs::space(folder_, unknown).available;
}

}  // namespace oort::store
