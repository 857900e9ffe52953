// Puts rows in order of event time.
//
// The watermark is the lowest of the inputs' highest times, less the tolerance. A row is held until
// the watermark reaches it. One below the watermark that earlier rows set is late, and leaves by
// the second output.
//
// A row more than a year ahead is held like any other, but moves the watermark only if the rows
// after it agree. So one bad clock costs nothing, and a clock that was put right is followed.
#pragma once

#include "operators/row_store.hpp"

namespace oort::operators {

class Watermark final : public Operator, public expr::Stateful {
 public:
  /// After `idle_timeout` without rows, an input no longer holds the others back; and when all are
  /// idle, everything held is let go and open windows close.
  Watermark(Environment& environment, std::span<const Port> inputs, int64_t tolerance,
            std::optional<int64_t> idle_timeout);

  ExprPtr provide(const Demand& demand) override { return carrier_.provide(demand); }
  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;
  [[nodiscard]] int64_t watermark() const override { return watermark_; }
  [[nodiscard]] bool is_flushing(const Pass& /*pass*/) const override { return flushing_; }
  [[nodiscard]] std::optional<int64_t> deadline(int64_t now) const override;

  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  struct Stream {
    void observe(int64_t time, int64_t now);

    int64_t highest = beginning_of_time;
    int64_t leaps = 0;  // Rows in a row that were far ahead.
    int64_t lowest_leap = 0;
    std::optional<int64_t> last_heard;
    bool is_idle = false;
  };
  struct Held {
    int64_t time;
    uint32_t row;
  };

  /// The lowest of the highest times of the inputs that count, leaving one out.
  [[nodiscard]] int64_t lowest_but(size_t input) const;
  void raise_to(int64_t highest);
  void release(Pass& pass, int64_t until);

  Carrier carrier_;  // Its first column is the time.
  int64_t tolerance_;
  std::optional<int64_t> idle_timeout_;
  std::vector<Stream> streams_;
  int64_t watermark_ = beginning_of_time;
  bool flushing_ = false;
  RowStore store_;
  std::vector<Held> held_;  // In order.
  size_t released_ = 0;     // How many of those are gone.
};

}  // namespace oort::operators
