#pragma once

#include <deque>
#include <map>

#include "cache/parcel.hpp"

namespace oort::cache {

/// A parcel that a sink has been given.
struct Flight {
  static constexpr uint8_t unanswered = 0xFF;

  Parcel parcel;
  size_t lane = 0;
  bool is_witness = false;
  uint64_t ticket = 0;
  size_t absorbed = 0;  // The messages before this have had their effect on the log.
  std::vector<uint8_t> outcomes{};
};

/// What is in flight on one connection, in the order sent. Answers come in any order, and wait here
/// until all earlier ones are in.
class Flights {
 public:
  /// Gives it its tickets.
  const Flight& add(Flight flight);

  /// Notes a DELIVERED or REJECTED answer.
  void answer(const oort_answer& answer);
  /// Whether any of its tickets is in flight.
  [[nodiscard]] bool concerns(const oort_answer& answer) const;

  [[nodiscard]] bool empty() const { return flights_.empty(); }
  Flight& front() { return flights_.front(); }
  void pop();
  /// Moves past `count` messages of the first flight.
  void absorb(size_t count);
  /// Why the next message of the first flight was rejected.
  std::string take_reason();

  /// Messages that are not absorbed.
  [[nodiscard]] size_t messages() const { return messages_; }
  /// Whether they take so much memory that no more should be added.
  [[nodiscard]] bool is_heavy() const { return bytes_ > size_t{8} << 20U; }
  void clear();

 private:
  std::deque<Flight> flights_;
  std::map<uint64_t, std::string> reasons_;
  uint64_t next_ticket_ = 1;
  size_t messages_ = 0;
  size_t bytes_ = 0;
};

}  // namespace oort::cache
