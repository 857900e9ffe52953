#include "expr/logic.hpp"

#include <fmt/core.h>

#include "expr/comparison.hpp"

namespace oort::expr {
namespace {

/// AND if `decisive` is false, OR if it is true.
class Junction final : public Expr {
 public:
  Junction(Exprs conditions, bool decisive)
      : conditions_(std::move(conditions)), decisive_(decisive) {}

  Column evaluate(Selection rows, Arena arena) override {
    auto* results = cells_for<Value>(rows, arena);
    for (const uint32_t row : rows) results[row] = Value::boolean(!decisive_);
    for (const ExprPtr& condition : conditions_) {
      const Column truths = condition->evaluate(rows, arena);
      rows = narrow(rows, arena, [&](uint32_t row) {
        const Value& truth = truths[row];
        if (!truth.is_bool() || truth.is_true() == decisive_) results[row] = truth;
        return truth.is_bool() ? truth.is_true() != decisive_ : truth.is_null();
      });
      if (rows.empty()) break;
    }
    return Column::of(results);
  }

 private:
  Exprs conditions_;
  bool decisive_;
};

class Choice final : public Expr {
 public:
  Choice(ExprPtr subject, Exprs branches, const TimeZone& zone)
      : subject_(std::move(subject)), branches_(std::move(branches)), zone_(zone) {}

  Column evaluate(Selection rows, Arena arena) override {
    auto* results = cells_for<Value>(rows, arena);
    const auto take = [&](Expr& branch, Selection chosen) {
      if (chosen.empty()) return;
      const Column values = branch.evaluate(chosen, arena);
      for (const uint32_t row : chosen) results[row] = values[row];
    };
    const Column subjects = subject_ ? subject_->evaluate(rows, arena) : Column();
    for (size_t when = 0; when + 1 < branches_.size() && !rows.empty(); when += 2) {
      const Column tests = test(*branches_[when], subjects, rows, arena);
      take(*branches_[when + 1],
           narrow(rows, arena, [&](uint32_t row) { return tests[row].is_true(); }));
      rows = narrow(rows, arena, [&](uint32_t row) {
        if (tests[row].is_error()) results[row] = tests[row];
        return !tests[row].is_true() && !tests[row].is_error();
      });
    }
    take(*branches_.back(), rows);
    return Column::of(results);
  }

 private:
  Column test(Expr& when, const Column& subjects, Selection rows, Arena arena) const {
    const Column values = when.evaluate(rows, arena);
    if (!subject_) return values;
    return map_rows(rows, arena, [&](uint32_t row) {
      if (subjects[row].is_error()) return subjects[row];
      return values[row].is_error() ? values[row]
                                    : equals(subjects[row], values[row], zone_, arena);
    });
  }

  ExprPtr subject_;
  Exprs branches_;
  const TimeZone& zone_;
};

}  // namespace

ExprPtr all_of(Exprs conditions) {
  return std::make_shared<Junction>(std::move(conditions), false);
}

ExprPtr any_of(Exprs conditions) { return std::make_shared<Junction>(std::move(conditions), true); }

ExprPtr logical_not(const ExprPtr& condition) {
  return row_by_row(
      [](Arena, const Value& truth) {
        return truth.is_bool() ? Value::boolean(!truth.is_true()) : truth;
      },
      condition);
}

ExprPtr as_condition(const ExprPtr& operand) {
  return row_by_row(
      [](Arena arena, const Value& value) {
        if (value.is_bool() || value.is_null()) return value;
        return arena.error(
            fmt::format("a condition must be true or false, not {}", value.type_name()));
      },
      operand);
}

ExprPtr unknown_as_false(const ExprPtr& condition) {
  return row_by_row([](Arena, const Value& truth) { return Value::boolean(truth.is_true()); },
                    condition);
}

ExprPtr choice(ExprPtr subject, Exprs branches, const TimeZone& zone) {
  return std::make_shared<Choice>(std::move(subject), std::move(branches), zone);
}

}  // namespace oort::expr
