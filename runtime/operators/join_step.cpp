#include "operators/join_step.hpp"

#include <numeric>

#include "expr/binder.hpp"

namespace oort::operators {
namespace {

using Type = sql::Join::Type;

constexpr size_t pairs_at_a_time = 4096;
constexpr size_t most_results = 10'000'000;

/// The rows whose keys are neither NULL nor an ERROR.
template <class OnError>
Selection keyed_rows(std::span<const Column> keys, Selection rows, Arena arena, OnError on_error) {
  return expr::narrow(expr::without_errors(rows, keys, arena, on_error), arena, [&](uint32_t row) {
    return std::ranges::none_of(keys, [&](const Column& key) { return key[row].is_null(); });
  });
}

}  // namespace

JoinStep::JoinStep(Environment& environment, const Shape& shape, std::span<const JoinSide> sides,
                   const sql::Join& join)
    : sides_(sides),
      type_(join.type),
      left_view_(shape, sides),
      right_view_(shape, sides),
      pair_view_(shape, sides) {
  if (!join.on) return;
  bool keys_suffice = true;
  for (const sql::ExpressionPtr& part :
       join.on->kind == sql::Kind::all ? join.on->operands : sql::Expressions{join.on}) {
    keys_suffice = add_equality(environment, shape, *part) && keys_suffice;
  }
  if (!keys_suffice) condition_ = expr::Binder(environment, pair_view_).condition(join.on);
}

bool JoinStep::add_equality(Environment& environment, const Shape& shape,
                            const sql::Expression& condition) {
  if (condition.kind != sql::Kind::equal) return false;
  const size_t last = sides_.size() - 1;
  std::array<bool, 2> reads_left{};
  std::array<bool, 2> reads_right{};
  for (size_t index = 0; index < 2; ++index) {
    JoinView trial(shape, sides_);
    const size_t stateful = environment.stateful.size();
    expr::Binder(environment, trial).value(condition.operands[index]);
    // What has state must be evaluated once, on the pairs.
    if (environment.stateful.size() > stateful) return environment.stateful.resize(stateful), false;
    reads_left[index] = trial.reads_sides(0, last);
    reads_right[index] = trial.reads_sides(last, last + 1);
  }
  const size_t right = reads_right[0] ? 0 : 1;
  if (!reads_right[right] || reads_left[right] || reads_right[1 - right]) return false;
  right_keys_.push_back(expr::Binder(environment, right_view_).value(condition.operands[right]));
  left_keys_.push_back(expr::Binder(environment, left_view_).value(condition.operands[1 - right]));
  return true;
}

void JoinStep::index_new_rows(const OnError& on_error) {
  const Table* table = side().table;
  if (table == nullptr || std::exchange(generation_, table->generation()) != table->generation()) {
    keys_.clear();
    for (auto* list : {&first_of_key_, &last_of_key_, &rows_, &next_}) list->clear();
  }
  const auto known = static_cast<uint32_t>(rows_.size());
  Tuples added(sides_.size());
  added.back().assign(side().rows.begin(), side().rows.end());
  if (table != nullptr) {
    added.back().resize(table->publish() - known);
    std::iota(added.back().begin(), added.back().end(), known);
  }
  if (added.back().empty()) return;
  rows_.insert(rows_.end(), added.back().begin(), added.back().end());
  next_.resize(rows_.size(), no_row);

  scratch_.reset();
  right_view_.fill(added, scratch_);
  const Selection all = expr::all_rows(added.back().size(), scratch_);
  const auto columns = expr::evaluate_all(right_keys_, all, scratch_);
  const Selection keyed =
      keyed_rows(columns, all, scratch_,
                 [&](uint32_t /*row*/, const Value& error) { on_error(no_row, error.text()); });
  if (keyed.empty()) return;
  const uint32_t* key_of = keys_.insert(columns, keyed, scratch_);
  first_of_key_.resize(keys_.size(), no_row);
  last_of_key_.resize(keys_.size(), no_row);
  for (const uint32_t index : keyed) {
    const uint32_t before = std::exchange(last_of_key_[key_of[index]], known + index);
    (before == no_row ? first_of_key_[key_of[index]] : next_[before]) = known + index;
  }
}

const uint32_t* JoinStep::left_keys(const Tuples& left, Arena arena, const OnError& on_error) {
  const auto key_of = arena.filled<uint32_t>(left[0].size(), expr::KeyTable::absent);
  if (key_of.empty()) return key_of.data();
  left_view_.fill(left, arena);
  const Selection all = expr::all_rows(key_of.size(), arena);
  const auto columns = expr::evaluate_all(left_keys_, all, arena);
  const Selection keyed = keyed_rows(columns, all, arena, [&](uint32_t tuple, const Value& error) {
    on_error(left[0][tuple], error.text());
  });
  if (keyed.empty()) return key_of.data();
  const uint32_t* found = keys_.find(columns, keyed, arena);
  for (const uint32_t tuple : keyed) key_of[tuple] = found[tuple];
  return key_of.data();
}

Tuples JoinStep::run(const Tuples& left, const OnError& on_error) {
  index_new_rows(on_error);
  const bool keeps_right = type_ == Type::right || type_ == Type::full;
  right_matched_.assign(keeps_right ? rows_.size() : 0, false);
  next_unmatched_ = 0;

  OwnedArena arena;
  const uint32_t* key_of = left_keys(left, arena, on_error);
  const auto count = static_cast<uint32_t>(left[0].size());
  Tuples result(sides_.size());
  Pairs pairs;
  for (uint32_t tuple = 0; tuple < count; ++tuple) {
    uint32_t entry =
        key_of[tuple] == expr::KeyTable::absent ? no_row : first_of_key_[key_of[tuple]];
    for (; entry != no_row; entry = next_[entry]) {
      if (!is_live(rows_[entry])) continue;
      pairs.left.push_back(tuple);
      pairs.right.push_back(entry);
    }
    if (pairs.left.size() >= pairs_at_a_time) append_matches(left, pairs, result, on_error);
    if (result[0].size() > most_results) {
      on_error(no_row, "the join gives more than 10,000,000 rows");
      return Tuples(sides_.size());
    }
  }
  append_matches(left, pairs, result, on_error);
  append(left, count, no_row, result);
  for (uint32_t entry = 0; entry < right_matched_.size(); ++entry) {
    if (right_matched_[entry] || !is_live(rows_[entry])) continue;
    for (auto& rows : result) rows.push_back(&rows == &result.back() ? rows_[entry] : no_row);
  }
  return result;
}

void JoinStep::append_matches(const Tuples& left, Pairs& pairs, Tuples& result,
                              const OnError& on_error) {
  static constexpr Value always = Value::boolean(true);
  Column truths = Column::constant(&always);
  if (condition_ && !pairs.left.empty()) {
    Tuples candidates(sides_.size());
    for (size_t pair = 0; pair < pairs.left.size(); ++pair) {
      for (size_t side = 0; side < left.size(); ++side)
        candidates[side].push_back(left[side][pairs.left[pair]]);
      candidates.back().push_back(rows_[pairs.right[pair]]);
    }
    scratch_.reset();
    pair_view_.fill(candidates, scratch_);
    truths = condition_->evaluate(expr::all_rows(pairs.left.size(), scratch_), scratch_);
  }
  for (uint32_t pair = 0; pair < pairs.left.size(); ++pair) {
    if (truths[pair].is_error()) on_error(left[0][pairs.left[pair]], truths[pair].text());
    if (!truths[pair].is_true()) continue;
    append(left, pairs.left[pair], rows_[pairs.right[pair]], result);
    if (!right_matched_.empty()) right_matched_[pairs.right[pair]] = true;
  }
  pairs.left.clear();
  pairs.right.clear();
}

/// Adds a match, after the left tuples before it that had none. With `no_row`, it adds only those.
void JoinStep::append(const Tuples& left, uint32_t tuple, uint32_t row, Tuples& result) {
  const auto add = [&](uint32_t from, uint32_t partner) {
    for (size_t side = 0; side < left.size(); ++side) result[side].push_back(left[side][from]);
    result.back().push_back(partner);
  };
  for (; next_unmatched_ < tuple && (type_ == Type::left || type_ == Type::full); ++next_unmatched_)
    add(next_unmatched_, no_row);
  if (row == no_row) return;
  add(tuple, row);
  next_unmatched_ = tuple + 1;
}

}  // namespace oort::operators
