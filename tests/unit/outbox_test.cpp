#include <gtest/gtest.h>

#include "cache_fakes.hpp"

namespace oort::testing {
namespace {

using cache::Patience;
using Numbers = std::vector<int64_t>;

TEST(Outbox, WritesNothingWhileTheLinkKeepsUp) {
  MemoryDisk disk;
  Rig rig(disk);
  rig.connect_with(true);
  for (int64_t number = 0; number < 1000; ++number) {
    bool safe = false;
    rig.offer(number, number + 1, Patience::none, [&] { safe = true; });
    rig.clock.pass(5ms);
    EXPECT_FALSE(safe);
    EXPECT_EQ(rig.drain(), Numbers{number});
    EXPECT_TRUE(safe);
  }
  EXPECT_EQ(disk.pages_written, 0U);
}

TEST(Outbox, AcknowledgesASlowRowOnlyOnceItIsSynced) {
  MemoryDisk disk;
  bool safe = false;
  Rig rig(disk);
  rig.connect_with(true);
  rig.offer(0, 1, Patience::waits, [&] { safe = true; });
  rig.clock.advance(30ms);
  rig.clock.step_disk();
  EXPECT_EQ(disk.pages.size(), 1U);
  EXPECT_FALSE(safe);
  rig.clock.step_disk();
  EXPECT_TRUE(safe);
}

TEST(Outbox, GivesUpOnASilentLinkAndProbesWithOneRow) {
  MemoryDisk disk;
  Rig rig(disk);
  rig.connect_with(true);
  rig.offer(0, 5);
  rig.clock.pass(9s);
  EXPECT_EQ(rig.in_flight.size(), 5U);
  rig.clock.pass(2s);
  EXPECT_EQ(rig.outbox.counters().last_error, "the destination has gone silent");
  rig.connect_with(true);
  EXPECT_EQ(rig.in_flight.size(), 1U);
  EXPECT_EQ(rig.drain(), (Numbers{0, 1, 2, 3, 4}));
  EXPECT_EQ(rig.outbox.counters().resent, 5U);
}

TEST(Outbox, AFailureThatAllRowsShareMakesNoDeadLetter) {
  MemoryDisk disk;
  Rig rig(disk);
  rig.offer(0, 5);
  for (int attempt = 0; attempt < 50; ++attempt) {
    rig.connect_with(true);
    rig.answer(rig.in_flight.front(), OORT_RETRY);
  }
  EXPECT_EQ(rig.outbox.counters().depth, 5U);
  EXPECT_EQ(rig.outbox.counters().dead_letters, 0U);
}

TEST(Outbox, ABusyDestinationIsNeverSentALaterRowFirst) {
  MemoryDisk disk;
  Rig rig(disk);
  rig.offer(0, 5);
  for (int attempt = 0; attempt < 10; ++attempt) {
    rig.connect_with(true);
    EXPECT_EQ(rig.in_flight.front().number, 0);
    rig.answer(rig.in_flight.front(), OORT_BUSY);
  }
}

TEST(Outbox, AtTheDisksFloorASourceThatCanWaitIsHeld) {
  MemoryDisk disk;
  disk.free = 0;
  bool safe = false;
  Rig rig(disk);
  rig.connect_with(false);
  rig.offer(0, 3, Patience::waits, [&] { safe = true; });
  rig.clock.pass(1s);
  EXPECT_FALSE(safe);
  disk.free = UINT64_MAX;
  for (int turn = 0; turn < 3; ++turn) rig.clock.pass(300ms);
  EXPECT_TRUE(safe);
  EXPECT_EQ(rig.outbox.counters().dropped, 0U);
}

TEST(Outbox, AtTheDisksFloorTheOldestRowsOfASharedSourceGo) {
  constexpr int64_t rows = 400'000;
  MemoryDisk disk;
  disk.free = 0;
  Rig rig(disk);
  rig.connect_with(false);
  for (int64_t first = 0; first < rows; first += 10'000) {
    bool safe = false;
    rig.offer(first, first + 10'000, Patience::none, [&] { safe = true; });
    rig.clock.pass(1ms);
    ASSERT_TRUE(safe);
  }
  const auto counters = rig.outbox.counters();
  EXPECT_GT(counters.dropped, 0U);
  EXPECT_EQ(counters.dropped + counters.depth, rows);
  rig.connect_with(true);
  EXPECT_EQ(rig.in_flight.front().number, counters.dropped);
}

TEST(Outbox, WithoutTheCacheFullMemoryIsAFullStore) {
  for (const Patience patience : {Patience::none, Patience::waits}) {
    MemoryDisk disk;
    int safe = 0;
    Rig rig(disk, {.enabled = false, .memory_rows = 4});
    rig.connect_with(false);
    for (int64_t number = 0; number < 6; ++number)
      rig.offer(number, number + 1, patience, [&] { ++safe; });
    EXPECT_EQ(safe, patience == Patience::none ? 6 : 4);
    rig.connect_with(true);
    EXPECT_EQ(rig.drain(),
              patience == Patience::none ? (Numbers{2, 3, 4, 5}) : (Numbers{0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(disk.pages_written, 0U);
  }
}

TEST(Outbox, DropsRowsPastTheAgeLimit) {
  MemoryDisk disk;
  Rig rig(disk, {.max_age = 60s});
  rig.connect_with(false);
  rig.offer(0, 2);
  rig.clock.pass(40s);
  rig.offer(2, 4);
  rig.clock.pass(30s);
  EXPECT_EQ(rig.outbox.counters().dropped, 2U);
  rig.connect_with(true);
  EXPECT_EQ(rig.drain(), (Numbers{2, 3}));
}

TEST(Outbox, CountsRowsThatDamageTookAndSendsTheRest) {
  MemoryDisk disk;
  {
    Rig rig(disk, {.page_rows = 2});
    rig.connect_with(false);
    rig.offer(0, 6);
    rig.clock.pass(0ms);
  }
  disk.pages.erase(disk.pages.begin() + 1);
  Rig rig(disk);
  rig.connect_with(true);
  EXPECT_EQ(rig.drain(), (Numbers{0, 1, 4, 5}));
  EXPECT_EQ(rig.outbox.counters().lost, 2U);
}

TEST(Outbox, PacesABacklogByResendInterval) {
  MemoryDisk disk;
  Rig rig(disk, {.resend_interval = 100ms});
  rig.connect_with(false);
  rig.offer(0, 3);
  rig.connect_with(true);
  for (int64_t number = 0; number < 3; ++number) {
    EXPECT_EQ(rig.drain(), Numbers{number});
    rig.clock.pass(100ms);
  }
}

TEST(Outbox, OrdersNewRowsAndABacklogByResendPriority) {
  const std::map<int64_t, Numbers> orders{
      {-1, {0, 10, 11, 1, 2}}, {0, {0, 10, 1, 11, 2}}, {1, {0, 1, 2, 10, 11}}};
  for (const auto& [priority, order] : orders) {
    MemoryDisk disk;
    Rig rig(disk, {.resend_apart = true, .resend_priority = priority});
    rig.window_size = 1;
    rig.on_send = [](const Rig::Sent& message) {
      EXPECT_EQ(message.is_resend, message.number < 10);
    };
    rig.connect_with(false);
    rig.offer(0, 3);
    rig.connect_with(true);
    rig.offer(10, 12);
    EXPECT_EQ(rig.drain(), order) << "priority " << priority;
  }
}

}  // namespace
}  // namespace oort::testing
