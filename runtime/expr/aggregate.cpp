#include "expr/aggregate.hpp"

namespace oort::expr {
namespace {

class UngroupedAggregate final : public Expr {
 public:
  UngroupedAggregate(AggregateSite site, bool of_window, const Environment& environment)
      : site_(std::move(site)), of_window_(of_window), accumulator_(site_, environment) {}

  Column evaluate(Selection rows, Arena arena) override {
    auto* groups = cells_for<uint32_t>(rows, arena);
    uint32_t count = of_window_ ? 1 : 0;
    for (const uint32_t row : rows) groups[row] = of_window_ ? 0 : count++;

    const auto errors = arena.filled<Value>(count);
    const auto arguments = evaluate_all(site_.arguments, rows, arena);
    const Selection sound =
        without_errors(rows, arguments, arena,
                       [&](uint32_t row, const Value& error) { errors[groups[row]] = error; });
    if (!sound.empty()) accumulator_.add(arguments, sound, groups, count, arena);
    const auto values = accumulator_.finish(count, arena);
    return map_rows(rows, arena, [&](uint32_t row) {
      return errors[groups[row]].is_error() ? errors[groups[row]] : values[groups[row]];
    });
  }

 private:
  AggregateSite site_;
  bool of_window_;
  Accumulator accumulator_;
};

}  // namespace

Accumulator::Accumulator(const AggregateSite& site, const Environment& environment)
    : site_(&site),
      table_(site.function.table<oort_aggregate>(OORT_AGGREGATE_1)),
      instance_(site.instantiate(environment)) {
  if (site.distinct) seen_.emplace(KeyTable::Match::by_value);
}

void Accumulator::add(std::span<const Column> arguments, Selection rows, const uint32_t* groups,
                      uint32_t group_count, Arena arena) {
  if (seen_) rows = first_sightings(arguments, rows, groups, arena);
  const oort_call call{arguments.data(), arguments.size(), rows.data(), rows.size(),
                       groups,           group_count,      {},          nullptr,
                       arena.abi()};
  table_->add(instance_->self(), &call);
}

Selection Accumulator::first_sightings(std::span<const Column> arguments, Selection rows,
                                       const uint32_t* groups, Arena arena) {
  const std::array key{
      map_rows(rows, arena, [&](uint32_t row) { return Value::integer(groups[row]); }),
      arguments[0]};
  uint32_t next = seen_->size();
  const uint32_t* numbers = seen_->insert(key, rows, arena);
  return narrow(rows, arena, [&](uint32_t row) { return numbers[row] == next && ++next > 0; });
}

std::span<const Value> Accumulator::finish(uint32_t group_count, Arena arena) {
  const auto values = arena.allocate<Value>(group_count);
  table_->finish(instance_->self(), group_count, values.data(), arena.abi());
  for (Value& value : values) {
    if (value.is_error()) value = site_->blame(value, arena);
  }
  if (seen_) seen_->clear();
  return values;
}

void Accumulator::save(Packer& out) const {
  if (seen_) seen_->save(out);
  instance_->save(out);
}

void Accumulator::restore(Unpacker& in) {
  if (seen_) seen_->restore(in);
  instance_->restore(in);
}

ExprPtr ungrouped_aggregate(AggregateSite site, bool of_window, const Environment& environment) {
  return std::make_shared<UngroupedAggregate>(std::move(site), of_window, environment);
}

}  // namespace oort::expr
