#include "operators/group.hpp"

namespace oort::operators {

Group::Group(Environment& environment, const Port& from, const sql::Expressions& keys)
    : Operator(from),
      environment_(environment),
      stage_(environment, input()),
      carrier_({&stage_}),
      key_count_(keys.size()),
      inputs_(stage_.binder().values(keys)) {
  mutable_shape().kind = Shape::Kind::groups;
  if (takes_panes()) environment.stateful.push_back(this);
}

ExprPtr Group::provide(const Demand& demand) {
  if (demand.is_about_window() && takes_panes()) return output_.provide(demand);
  if (demand.what != Demand::What::aggregate) return carrier_.provide(demand);
  const auto known = std::ranges::find(aggregates_, demand.expression, &Aggregate::call);
  if (known != aggregates_.end()) return known->slot;
  const Aggregate& added = aggregates_.emplace_back(
      Aggregate{demand.expression, stage_.binder().aggregate_site(*demand.expression),
                std::make_shared<expr::Slot>()});
  inputs_.insert(inputs_.end(), added.site.arguments.begin(), added.site.arguments.end());
  return added.slot;
}

Group::Table& Group::table_of(uint64_t pane) {
  std::unique_ptr<Table>& table = tables_[pane];
  if (!table) table = std::move(spare_);
  if (table) return *table;
  table = std::make_unique<Table>();
  for (const Aggregate& each : aggregates_)
    table->accumulators.emplace_back(each.site, environment_);
  return *table;
}

void Group::push(size_t /*input*/, const Batch& batch) {
  if (takes_panes()) return batch.panes.closes ? close(batch) : add(batch);
  Batch whole = batch;
  whole.panes = {};
  add(whole);
  close(whole);
}

void Group::add(const Batch& batch) {
  std::string_view failure = batch.panes.failure;
  std::span<const Column> columns;
  if (!batch.rows.empty()) {
    stage_.run(batch);
    columns = expr::evaluate_all(inputs_, batch.rows, batch.arena);
    expr::without_errors(batch.rows, columns, batch.arena,
                         [&](uint32_t /*row*/, const Value& error) {
                           if (failure.empty()) failure = error.text();
                         });
  }
  for (uint64_t pane = batch.panes.first; pane <= batch.panes.last; ++pane) {
    Table& table = table_of(pane);
    if (table.failure.empty()) table.failure = failure;
    if (table.failure.empty() && !batch.rows.empty()) add(table, batch, columns);
  }
}

void Group::add(Table& table, const Batch& batch, std::span<const Column> columns) {
  const uint32_t* groups = table.keys.insert(columns.first(key_count_), batch.rows, batch.arena);
  if (uint32_t next = table.first_rows.size(); next < table.keys.size()) {
    const Selection firsts = expr::narrow(
        batch.rows, batch.arena, [&](uint32_t row) { return groups[row] == next && ++next > 0; });
    table.first_rows.append(carrier_.read(batch.with(firsts)), firsts);
  }
  size_t offset = key_count_;
  for (size_t index = 0; index < aggregates_.size(); ++index) {
    const size_t count = aggregates_[index].site.arguments.size();
    table.accumulators[index].add(columns.subspan(offset, count), batch.rows, groups,
                                  table.keys.size(), batch.arena);
    offset += count;
  }
}

void Group::close(const Batch& closing) {
  Table& table = table_of(closing.panes.first);
  const Batch window =
      output_.begin(*closing.pass, closing.window_cause, closing.panes.start, closing.panes.end);
  // Without keys, even an empty window is a group.
  const bool stands_in = table.keys.size() == 0 && key_count_ == 0 && !closing.panes.filtered;
  const uint32_t count = stands_in ? 1 : table.keys.size();
  for (size_t index = 0; index < aggregates_.size(); ++index) {
    aggregates_[index].slot->column =
        Column::of(table.accumulators[index].finish(count, window.arena).data());
  }
  table.first_rows.publish(carrier_);
  if (stands_in) carrier_.publish_missing();

  if (!table.failure.empty()) {
    closing.pass->failures.push_back({closing.window_cause, std::exchange(table.failure, {})});
  } else if (count > 0) {
    emit(window.with(expr::all_rows(count, window.arena)));
  }
  table.keys.clear();
  table.first_rows.clear();
  spare_ = std::move(tables_.extract(closing.panes.first).mapped());
}

void Group::save(Packer& out) const {
  out.count(tables_.size());
  for (const auto& [pane, table] : tables_) {
    out.count(pane);
    out.text(table->failure);
    table->keys.save(out);
    table->first_rows.save(out);
    for (const expr::Accumulator& each : table->accumulators) each.save(out);
  }
}

void Group::restore(Unpacker& in) {
  for (size_t left = in.length(); left > 0; --left) {
    Table& table = table_of(in.count());
    table.failure = in.text();
    table.keys.restore(in);
    table.first_rows.restore(in);
    for (expr::Accumulator& each : table.accumulators) each.restore(in);
  }
}

}  // namespace oort::operators
