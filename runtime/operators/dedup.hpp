#pragma once

#include <map>

#include "operators/carrier.hpp"
#include "operators/stage.hpp"

namespace oort::operators {

/// dedup_trigger(start, end, now, ttl). Each row asks for a range of time. It is held until that
/// range is over, and then gets the parts of it that no earlier row was given.
class Dedup final : public Operator, public expr::Stateful {
 public:
  Dedup(Environment& environment, const Port& from, const sql::Expression& call);

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;
  [[nodiscard]] std::optional<int64_t> deadline(int64_t now) const override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  struct Request {
    int64_t start;
    int64_t oldest;  // Time before this has expired.
    int64_t due;     // In processing time.
    OwnedValue cells;
  };

  void release_first(Pass& pass, uint32_t cause);
  Value claim(int64_t start, int64_t end, Arena arena);

  Stage stage_;
  Carrier carrier_;
  Exprs arguments_;
  std::shared_ptr<expr::Slot> ranges_ = std::make_shared<expr::Slot>();
  std::multimap<int64_t, Request> requests_;  // By end.
  std::map<int64_t, int64_t> served_;         // From start to end, without overlaps.
};

}  // namespace oort::operators
