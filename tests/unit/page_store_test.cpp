#include "store/page_store.hpp"

#include <sqlite3.h>

#include <fstream>

#include "base/log.hpp"
#include "cache/owners.hpp"
#include "seeds.hpp"

namespace oort::testing {
namespace {

namespace fs = std::filesystem;
using namespace store;

constexpr uint64_t segment_bytes = 40'000;

/// SQLite's usual file system, on which syncs can be made to fail.
class FailingSyncs {
 public:
  FailingSyncs() {
    usual = sqlite3_vfs_find(nullptr);
    vfs_ = *usual;
    vfs_.zName = "failing";
    vfs_.xOpen = [](sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* out_flags) {
      const int result = usual->xOpen(usual, name, file, flags, out_flags);
      if (result != SQLITE_OK) return result;
      sqlite3_io_methods& patched =
          methods.try_emplace(file->pMethods, *file->pMethods).first->second;
      patched.xSync = [](sqlite3_file*, int) { return failing ? SQLITE_IOERR_FSYNC : SQLITE_OK; };
      file->pMethods = &patched;
      return result;
    };
    sqlite3_vfs_register(&vfs_, 1);
  }
  FailingSyncs(const FailingSyncs&) = delete;
  FailingSyncs& operator=(const FailingSyncs&) = delete;
  ~FailingSyncs() { sqlite3_vfs_unregister(&vfs_); }

  static inline bool failing = false;

 private:
  static inline sqlite3_vfs* usual = nullptr;
  static inline std::map<const sqlite3_io_methods*, sqlite3_io_methods> methods;
  sqlite3_vfs vfs_{};
};

class PageStoreTest : public ::testing::Test {
 protected:
  PageStoreTest() {
    log::set_level(OORT_LOG_ERROR);
    std::string name = fs::temp_directory_path() / "oort-test-XXXXXX";
    root = mkdtemp(name.data());
    folder = root / "cache";
    reopen();
  }
  ~PageStoreTest() override {
    store.reset();
    fs::remove_all(root);
  }

  void reopen() {
    store.reset();
    store.emplace(folder, segment_bytes);
  }
  void set_head(LogId log, Position head) {
    const LogRecord record{log, "owner " + std::to_string(log), head};
    store->update({&record, 1});
  }
  static std::string content(LogId log, Position first) {
    return std::string(1000, static_cast<char>('a' + (log + first) % 26));
  }
  void append(LogId log, Position first) {
    const auto page =
        std::make_shared<const Page>(Page{log, first, first + 1, 0, content(log, first)});
    store->append({&page, 1});
  }
  /// The positions that can be read. Each must hold what was written.
  std::set<Position> readable(LogId log, Position from = 0) {
    std::set<Position> found;
    for (auto pages = store->read(log, from, 5000); !pages.empty();
         pages = store->read(log, pages.back()->end, 5000)) {
      for (const PagePtr& page : pages) {
        EXPECT_EQ(page->data, content(log, page->first));
        found.insert(page->first);
      }
    }
    return found;
  }
  [[nodiscard]] std::vector<fs::path> files() const {
    std::set<fs::path> sorted(fs::directory_iterator(folder), {});
    sorted.erase(folder / "reserve");
    return {sorted.begin(), sorted.end()};
  }
  [[nodiscard]] uint64_t bytes_on_disk() const {
    uint64_t bytes = 0;
    for (const fs::path& file : files())
      bytes += file.filename().string().starts_with("ledger") ? 0 : file_size(file);
    return bytes;
  }

  FailingSyncs syncs;
  fs::path root;
  fs::path folder;
  std::optional<PageStore> store;
};

TEST_F(PageStoreTest, KeepsLogsApartAcrossSegmentsAndRestarts) {
  set_head(1, 0);
  set_head(2, 0);
  for (Position position = 0; position < 100; ++position) {
    append(1, position);
    if (position % 10 == 0) append(2, position / 10);
  }
  set_head(1, 25);
  reopen();
  const std::vector<StoredLog> logs = store->logs();
  ASSERT_EQ(logs.size(), 2U);
  EXPECT_EQ(logs[0].record.owner, "owner 1");
  EXPECT_EQ(logs[0].size(), 75U);
  EXPECT_EQ(logs[0].bytes, 75'000U);
  EXPECT_EQ(readable(1, 25).size(), 75U);
  EXPECT_EQ(readable(2).size(), 10U);
}

TEST_F(PageStoreTest, AFewOldPagesDoNotKeepDrainedSpace) {
  set_head(1, 0);
  set_head(2, 0);
  for (Position position = 0; position < 400; ++position) {
    append(1, position);
    if (position % 40 == 0) append(2, position / 40);
  }
  reopen();
  const uint64_t before = bytes_on_disk();
  set_head(1, 400);
  EXPECT_LT(bytes_on_disk(), before / 3);
  EXPECT_EQ(readable(2).size(), 10U);
  set_head(2, 10);
  EXPECT_EQ(bytes_on_disk(), 0U);
}

TEST_F(PageStoreTest, GoesOnAfterASyncFails) {
  set_head(1, 0);
  append(1, 0);
  FailingSyncs::failing = true;
  EXPECT_THROW(append(1, 1), Error);
  EXPECT_THROW(append(1, 1), Error);
  EXPECT_EQ(readable(1), std::set<Position>{0});
  FailingSyncs::failing = false;
  append(1, 1);
  append(1, 2);
  reopen();
  EXPECT_EQ(readable(1), (std::set<Position>{0, 1, 2}));
}

TEST_F(PageStoreTest, DamageToOneFileCostsAtMostItsPages) {
  constexpr Position count = 120;
  set_head(1, 0);
  for (Position position = 0; position < count; ++position) append(1, position);
  store.reset();
  fs::copy(folder, root / "sound");
  for_each_seed(60, [&](Dice& dice) {
    store.reset();
    fs::remove_all(folder);
    fs::copy(root / "sound", folder);
    const fs::path victim = files()[dice.below(files().size())];
    const uint64_t size = file_size(victim);
    if (dice.one_in(4)) {
      resize_file(victim, dice.below(size));
    } else {
      std::fstream file(victim, std::ios::in | std::ios::out | std::ios::binary);
      file.seekp(static_cast<std::streamoff>(dice.below(dice.one_in(3) ? 200 : size)));
      for (size_t left = size_t{1} << dice.below(13); left > 0; --left)
        file.put(static_cast<char>(dice.bits()));
    }
    reopen();
    ASSERT_EQ(store->logs().size(), 1U);
    EXPECT_EQ(store->logs()[0].record.owner, "owner 1");
    EXPECT_EQ(store->logs()[0].tail, count);
    EXPECT_GE(readable(1).size(),
              victim.filename() == "ledger.db" ? count : count - segment_bytes / 1000);
    append(1, count);
    EXPECT_TRUE(readable(1).contains(count));
  });
}

TEST_F(PageStoreTest, LeavesANewerFormatAlone) {
  set_head(1, 0);
  append(1, 0);
  store.reset();
  Database(files()[0]).execute("PRAGMA user_version = 2; PRAGMA application_id = 2");
  EXPECT_THROW(reopen(), NewerFormat);
  EXPECT_EQ(files().size(), 2U);
}

TEST(Owners, BacklogsFollowSinksByNameThenAddressThenPosition) {
  using cache::Owner;
  const auto stored = [](LogId id, const Owner& owner) { return StoredLog{{id, owner.pack()}, 5}; };
  const std::vector logs{
      stored(1, {"r", "mqtt_0", false, "mqtt", 10}), stored(2, {"r", "mqtt_1", false, "mqtt", 11}),
      stored(3, {"r", "cloud", true, "mqtt", 12}), stored(4, {"r", "file_3", false, "file", 13})};
  const cache::RuleLogs matched = cache::match_logs("r",
                                                    {{"r", "mqtt_0", false, "mqtt", 11},
                                                     {"r", "cloud", true, "rest", 99},
                                                     {"r", "mqtt_2", false, "mqtt", 77},
                                                     {"r", "log_3", false, "log", 0}},
                                                    logs);
  std::vector<LogId> ids;
  for (const cache::StoredOutbox& each : matched.outboxes) ids.push_back(each.backlog.record.id);
  EXPECT_EQ(ids, (std::vector<LogId>{2, 3, 1, 0}));
  ASSERT_EQ(matched.orphans.size(), 1U);
  EXPECT_EQ(matched.orphans[0].record.id, 4U);
}

}  // namespace
}  // namespace oort::testing
