#pragma once

#include "../aggregate/totals.hpp"

namespace oort::totals {

/// An aggregate's value so far, or 0 while it has none. With `start` and `reset`, it covers the
/// rows from one that meets `start` through one that meets `reset`.
template <class Total, class Input = Number>
class Running {
 public:
  using Condition = Omittable<std::optional<bool>>;

  static void bind(std::span<const oort_argument> arguments) {
    if (arguments.size() == 2) throw Error("takes a start and a reset, or neither");
  }

  Value update(std::optional<Input> x, Condition start, Condition reset) {
    started_ = started_ || !start || *start == true;
    if (started_ && x) total_.add(Input{undeclared(*x)});
    const Value result = peek();
    if (reset && *reset == true) *this = {};
    return result;
  }

  [[nodiscard]] Value peek() const {
    const Value result = total_.result();
    return result.is_null() ? Value::real(0) : result;
  }

  static constexpr uint32_t state_version = Total::state_version;
  void save(Packer& out) const {
    out.count(started_ ? 1 : 0);
    total_.save(out);
  }
  void restore(Unpacker& in) {
    started_ = in.count() != 0;
    total_.restore(in);
  }

 private:
  bool started_ = false;
  Total total_;
};

}  // namespace oort::totals
