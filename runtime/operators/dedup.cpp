#include "operators/dedup.hpp"

#include "expr/analysis.hpp"
#include "oort/compare.hpp"

namespace oort::operators {
namespace {

Value as_time(Arena /*arena*/, const Value& value) {
  constexpr double limit = 0x1p60;
  const auto whole = whole_number(value);
  return whole && std::abs(value.number()) < limit
             ? Value::integer(*whole)
             : Value::error("dedup_trigger needs whole numbers");
}

}  // namespace

Dedup::Dedup(Environment& environment, const Port& from, const sql::Expression& call)
    : Operator(from), stage_(environment, input()), carrier_({&stage_}) {
  if (shape().kind != Shape::Kind::rows) call.place.fail("dedup_trigger works on single rows");
  expr::check_argument_count(call, 4, 4, "start, end, now, ttl");
  for (const ExprPtr& each : stage_.binder().values(call.operands))
    arguments_.push_back(expr::row_by_row(&as_time, each));
  const auto in_order = [](Arena, const Value& start, const Value& end) {
    return start.as.integer < end.as.integer
               ? start
               : Value::error("dedup_trigger needs a start before the end");
  };
  arguments_[0] = expr::row_by_row(in_order, arguments_[0], arguments_[1]);
  environment.stateful.push_back(this);
}

ExprPtr Dedup::provide(const Demand& demand) {
  return demand.what == Demand::What::unserved ? ranges_ : carrier_.provide(demand);
}

void Dedup::push(size_t /*input*/, const Batch& batch) {
  stage_.run(batch);
  const auto arguments = expr::evaluate_all(arguments_, batch.rows, batch.arena);
  const auto columns = carrier_.read(batch);
  Batch sound = batch;
  drop_errors(sound, arguments);
  std::vector<Value> cells(columns.size());
  for (const uint32_t row : sound.rows) {
    const auto [start, end, now, ttl] =
        std::array{arguments[0][row].as.integer, arguments[1][row].as.integer,
                   arguments[2][row].as.integer, arguments[3][row].as.integer};
    std::ranges::transform(columns, cells.begin(),
                           [&](const Column& column) { return column[row]; });
    requests_.emplace(end, Request{start, now - ttl, batch.pass->now + end - now,
                                   OwnedValue(Value::array(cells))});
    while (!requests_.empty() && requests_.begin()->first <= now)
      release_first(*batch.pass, batch.cause(row));
  }
}

void Dedup::settle(Pass& pass) {
  while (!requests_.empty() && (is_flushing(pass) || requests_.begin()->second.due <= pass.now))
    release_first(pass, pass.new_cause());
}

std::optional<int64_t> Dedup::deadline(int64_t /*now*/) const {
  return requests_.empty() ? std::nullopt : std::optional(requests_.begin()->second.due);
}

void Dedup::release_first(Pass& pass, uint32_t cause) {
  const auto entry = requests_.extract(requests_.begin());
  const Request& request = entry.mapped();
  while (!served_.empty() && served_.begin()->second < request.oldest)
    served_.erase(served_.begin());
  const Value ranges = claim(std::max(request.start, request.oldest), entry.key(), pass.arena);
  ranges_->column = Column::constant(&ranges);
  for (size_t index = 0; index < carrier_.width(); ++index)
    carrier_.publish(index, Column::constant(&request.cells->items()[index]));
  emit({.pass = &pass,
        .arena = pass.arena,
        .rows = expr::all_rows(1, pass.arena),
        .causes = &cause,
        .transient = true});
}

Value Dedup::claim(int64_t start, int64_t end, Arena arena) {
  std::vector<Value> gaps;
  const auto add_gap = [&](int64_t from, int64_t to) {
    if (from < to)
      gaps.push_back(arena.object({{"start_key", arena.string(std::to_string(from))},
                                   {"end_key", arena.string(std::to_string(to))}}));
  };
  if (start >= end) return Value::array({});
  auto range = served_.upper_bound(start);
  if (range != served_.begin() && std::prev(range)->second >= start) --range;
  int64_t covered = start;
  for (; range != served_.end() && range->first <= end; range = served_.erase(range)) {
    add_gap(covered, range->first);
    start = std::min(start, range->first);
    covered = range->second;
  }
  add_gap(covered, end);
  served_[start] = std::max(covered, end);
  return arena.array(gaps);
}

void Dedup::save(Packer& out) const {
  out.count(requests_.size());
  for (const auto& [end, request] : requests_) {
    for (const int64_t time : {end, request.start, request.oldest, request.due}) out.integer(time);
    out.value(*request.cells);
  }
  out.count(served_.size());
  for (const auto& [start, end] : served_) {
    out.integer(start);
    out.integer(end);
  }
}

void Dedup::restore(Unpacker& in) {
  for (size_t left = in.length(); left > 0; --left) {
    requests_.insert(
        {in.integer(), {in.integer(), in.integer(), in.integer(), OwnedValue(in.value())}});
  }
  for (size_t left = in.length(); left > 0; --left) served_.insert({in.integer(), in.integer()});
}

}  // namespace oort::operators
