#include "operators/join.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"

namespace oort::operators {

Join::Join(Environment& environment, std::span<const Port> inputs, const std::string& from,
           const std::vector<sql::Join>& joins)
    : Operator(inputs) {
  add_side(from, {});
  if (sides_[0].table != nullptr) throw Error("a join must start from a stream");
  for (const sql::Join& join : joins) add_side(join.relation.label(), join.relation.place);
  for (size_t step = 0; step < joins.size(); ++step) {
    steps_.emplace_back(environment, shape(), std::span(sides_).first(step + 2), joins[step]);
    keeps_table_rows_ = keeps_table_rows_ || joins[step].type == sql::Join::Type::right ||
                        joins[step].type == sql::Join::Type::full;
  }
  view_.emplace(shape(), sides_);
  if (input().shape().sources.size() > 1) emitter_ = input().provide({Demand::What::emitter});
  if (!shape().is_collection()) mutable_shape().kind = Shape::Kind::bundles;
  mutable_shape().joined = true;
}

void Join::add_side(const std::string& name, const sql::Place& place) {
  if (std::ranges::count(sides_, name, &JoinSide::name) > 0)
    place.fail(fmt::format("{} is joined twice", name));
  for (size_t index = 0; index < input_count(); ++index) {
    if (std::ranges::count(input(index).shape().sources, name) == 0) continue;
    if (index == 0 && !sides_.empty() && !shape().is_collection())
      place.fail("joining streams needs a window");
    return sides_.push_back({name, &input(index), dynamic_cast<Table*>(&input(index))});
  }
  place.fail(fmt::format("no input is named {}{}", name, suggestion(name, shape().sources)));
}

void Join::push(size_t /*input*/, const Batch& batch) {
  if (batch.rows.empty()) return;
  if (shape().is_collection() || !keeps_table_rows_) return join(batch);
  // Which rows of a table are left over depends on the one row.
  for (const uint32_t& row : batch.rows) join(batch.with({&row, 1}));
}

void Join::join(const Batch& batch) {
  const Column emitters = emitter_ ? emitter_->evaluate(batch.rows, batch.arena) : Column();
  for (JoinSide& side : sides_) {
    if (side.table != nullptr) continue;
    side.rows = !emitter_ ? batch.rows : expr::narrow(batch.rows, batch.arena, [&](uint32_t row) {
      return emitters[row].text() == side.name;
    });
  }

  // A failure that is no one row's, or is in a window, costs the whole batch.
  std::map<uint32_t, std::string> failures;
  const JoinStep::OnError on_error = [&](uint32_t row, std::string_view reason) {
    failures.try_emplace(shape().is_collection() ? no_row : row, reason);
  };
  Tuples tuples{{sides_[0].rows.begin(), sides_[0].rows.end()}};
  for (JoinStep& step : steps_) tuples = step.run(tuples, on_error);
  const auto cause_of = [&](uint32_t row) {
    return shape().is_collection() ? batch.window_cause
                                   : batch.cause(row == no_row ? batch.rows[0] : row);
  };
  for (auto& [row, reason] : failures)
    batch.pass->failures.push_back({cause_of(row), std::move(reason)});
  if (failures.contains(no_row)) return;

  const std::vector<uint32_t>& first_rows = tuples[0];
  const auto causes = batch.arena.allocate<uint32_t>(first_rows.size());
  std::ranges::transform(first_rows, causes.begin(), cause_of);
  Batch joined = batch.with(
      expr::narrow(expr::all_rows(first_rows.size(), batch.arena), batch.arena,
                   [&](uint32_t tuple) { return !failures.contains(first_rows[tuple]); }));
  if (joined.rows.empty()) return;
  joined.causes = causes.data();
  joined.transient = true;
  view_->fill(tuples, batch.arena);
  emit(joined);
}

}  // namespace oort::operators
