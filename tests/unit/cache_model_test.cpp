// Random actions on a real outbox, against a model of what a source and a destination see.
// For a long run: OORT_SEEDS=100000 unit_tests --gtest_filter='CacheModel.*'
#include <set>

#include "cache_fakes.hpp"
#include "seeds.hpp"

namespace oort::testing {
namespace {

class World {
 public:
  explicit World(Dice& dice) : dice_(dice) {
    settings_.memory_rows = static_cast<int64_t>(1 + dice.below(20));
    settings_.page_rows = static_cast<int64_t>(1 + dice.below(10));
    settings_.resend_apart = dice.one_in(5);
    start();
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() { ++life_; }

  void act() {
    const size_t roll = dice_.below(100);
    if (roll < 18) return offer();
    if (roll < 50) return answer(dice_.one_in(3));
    if (roll < 68) return void(rig_->clock.step_disk());
    if (roll < 80)
      return rig_->clock.advance(
          std::chrono::milliseconds(1 << dice_.below(dice_.one_in(20) ? 16 : 9)));
    if (roll < 90) return answer_connect(!dice_.one_in(4));
    if (roll < 93) return fail(dice_.one_in(2) ? OORT_RETRY : OORT_BUSY);
    if (roll < 95) return disk_.sync();
    if (roll < 98) return change_disk();
    crash();
  }

  /// With a sound disk and link, everything must arrive without further help.
  void heal() {
    disk_.mood = MemoryDisk::Mood::sound;
    disk_.free = UINT64_MAX;
    offer_again();
    // The last message could not be told from a dead link without one behind it.
    offer(-1, 0);
    for (int turn = 0;
         turn < 20'000 && (!unacknowledged_.empty() || rig_->outbox.counters().depth > 0); ++turn) {
      answer_connect(true);
      rig_->in_flight.empty() ? rig_->clock.pass(300ms) : answer(false);
      if (turn % 50 == 49) offer(-1, 0);
    }
    rig_->clock.pass(1s);
  }

  void check_nothing_is_lost() {
    EXPECT_TRUE(unacknowledged_.empty());
    EXPECT_EQ(rig_->outbox.counters().dropped + rig_->outbox.counters().lost, 0U);
    const std::set<int64_t> dead = dead_letters();
    for (int64_t number = 0; number < next_number_; ++number) {
      EXPECT_TRUE(delivered_.contains(number) || dead.contains(number)) << number << " was lost";
    }
    for (const int64_t number : dead) {
      EXPECT_TRUE(is_rejected(number) || failures_alone_[number] >= 2)
          << number << " is dead for no reason";
    }
  }

 private:
  static bool is_rejected(int64_t number) { return number % 23 == 7; }
  static bool breaks_link(int64_t number) { return number % 61 >= 59; }

  void start() {
    rig_ = std::make_unique<Rig>(disk_, settings_);
    rig_->window_size = static_cast<uint32_t>(1 + dice_.below(12));
    rig_->on_send = [this](const Rig::Sent& message) { check_send(message); };
    rig_->on_disconnect = [this] { note_disconnect(); };
  }

  void offer() {
    const int64_t first = next_number_;
    next_number_ += static_cast<int64_t>(1 + dice_.below(6));
    offer(first, next_number_);
  }
  void offer(int64_t first, int64_t end) {
    if (first >= 0) unacknowledged_[first] = end;
    rig_->offer(first, end, dice_.one_in(2) ? cache::Patience::waits : cache::Patience::rewinds,
                [this, first, life = life_] {
                  if (life == life_) unacknowledged_.erase(first);
                });
  }
  void offer_again() {
    for (const auto& [first, end] : std::exchange(to_offer_again_, {})) offer(first, end);
  }

  void answer_connect(bool success) {
    if (std::exchange(rig_->is_connecting, false))
      success ? rig_->outbox.link_up() : rig_->outbox.link_down("refused");
    rig_->clock.run_ready();
  }

  void answer(bool out_of_order) {
    auto& flying = rig_->in_flight;
    if (flying.empty()) return;
    const auto chosen =
        flying.begin() + static_cast<ptrdiff_t>(out_of_order ? dice_.below(flying.size()) : 0);
    const Rig::Sent message = *chosen;
    if (breaks_link(message.number)) return fail(OORT_RETRY);
    flying.erase(chosen);
    if (!is_rejected(message.number)) delivered_.insert(message.number);
    rig_->answer(message, is_rejected(message.number) ? OORT_REJECTED : OORT_DELIVERED);
    rig_->clock.run_ready();
  }

  void fail(oort_outcome outcome) {
    rig_->in_flight.empty() ? rig_->outbox.link_down("cut")
                            : rig_->answer(rig_->in_flight.back(), outcome);
    rig_->clock.run_ready();
  }

  void change_disk() {
    disk_.mood = static_cast<MemoryDisk::Mood>(dice_.one_in(2) ? 0 : dice_.below(3));
    disk_.free = dice_.one_in(4) ? 0 : UINT64_MAX;
  }

  /// The source offers again all that it had not been told was safe.
  void crash() {
    ++life_;
    rig_.reset();
    if (dice_.one_in(2)) disk_.lose_unsynced();
    not_to_repeat_.clear();
    connection_.clear();
    to_offer_again_ = unacknowledged_;
    start();
    offer_again();
  }

  void check_send(const Rig::Sent& message) {
    EXPECT_EQ(number_of_id_.try_emplace(message.id, message.number).first->second, message.number)
        << "an id was reused";
    EXPECT_TRUE(not_to_repeat_.insert(message.id).second)
        << message.number << " was repeated without a failure";
    // Only a witness, which follows failures, may be out of order.
    if (!settings_.resend_apart && !connection_.empty() &&
        message.id.second < connection_.back().id.second) {
      EXPECT_GT(failures_alone_[message.number], 0) << message.number << " was sent out of order";
    }
    connection_.push_back(message);
  }

  void note_disconnect() {
    const auto& flying = rig_->in_flight;
    if (flying.size() == 1) ++failures_alone_[flying.front().number];
    for (const Rig::Sent& message : std::exchange(connection_, {})) {
      if (!flying.empty() && message.ticket >= flying.front().ticket)
        not_to_repeat_.erase(message.id);
    }
  }

  [[nodiscard]] std::set<int64_t> dead_letters() const {
    std::set<int64_t> numbers;
    for (const store::PagePtr& page : disk_.pages) {
      for (const cache::Slice& slice : cache::unpack_page(page)) {
        for (const ResultRow& entry : slice.rows) {
          if (entry.row.is_object()) numbers.insert(entry.row.find("rows").items()[0].as.integer);
        }
      }
    }
    return numbers;
  }

  Dice& dice_;
  cache::Settings::Config settings_;
  MemoryDisk disk_;
  int life_ = 0;
  int64_t next_number_ = 0;
  std::map<int64_t, int64_t> unacknowledged_;
  std::map<int64_t, int64_t> to_offer_again_;
  std::set<int64_t> delivered_;
  std::map<int64_t, int> failures_alone_;
  std::map<std::pair<uint64_t, uint64_t>, int64_t> number_of_id_;
  std::set<std::pair<uint64_t, uint64_t>> not_to_repeat_;
  std::vector<Rig::Sent> connection_;
  std::unique_ptr<Rig> rig_;
};

TEST(CacheModel, LosesNothingAcknowledgedWhateverFails) {
  for_each_seed(150, [](Dice& dice) {
    World world(dice);
    for (int step = 0; step < 400; ++step) world.act();
    world.heal();
    world.check_nothing_is_lost();
  });
}

}  // namespace
}  // namespace oort::testing
