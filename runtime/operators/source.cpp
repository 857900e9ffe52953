#include "operators/source.hpp"

#include <fmt/core.h>

#include "expr/record.hpp"

namespace oort::operators {

Source::Source(Environment& environment, Options options)
    : Operator(std::span<const Port>()),
      environment_(environment),
      options_(std::move(options)),
      columns_(options_.columns.size()) {
  mutable_shape().sources = {options_.name};
  if (options_.columns.empty()) return;
  auto& names = mutable_shape().columns.emplace();
  for (const sql::ColumnDefinition& column : options_.columns) names.push_back(column.name);
}

ExprPtr Source::provide(const Demand& demand) {
  if (!demand.source.empty() && demand.source != options_.name) return nullptr;
  switch (demand.what) {
    case Demand::What::column:
      return column(demand.name, demand.place);
    case Demand::What::record:
      return record();
    case Demand::What::meta:
      wants_meta_ = true;
      return metas_;
    case Demand::What::time:
      return time_ ? time_ : time_ = time();
    case Demand::What::emitter:
      return expr::constant(Value::string(environment_.keep(options_.name)));
    default:
      return nullptr;
  }
}

ExprPtr Source::field(const std::string& name, oort_type declared, const sql::Place& place) {
  const auto known = std::ranges::find(fields_, name, &Field::name);
  if (known != fields_.end()) return field_slots_[known - fields_.begin()];
  fields_.push_back({name, declared, place});
  return field_slots_.emplace_back(std::make_shared<expr::Slot>());
}

ExprPtr Source::column(const std::string& name, const sql::Place& place) {
  if (options_.columns.empty()) return field(name, OORT_MISSING, place);
  const auto declared = std::ranges::find(options_.columns, name, &sql::ColumnDefinition::name);
  if (declared == options_.columns.end()) return nullptr;
  ExprPtr& converted = columns_[declared - options_.columns.begin()];
  if (!converted) {
    converted =
        checked(conversion(field(name, declared->type, place), *declared, options_.validation));
  }
  return converted;
}

ExprPtr Source::record() {
  if (options_.columns.empty()) {
    wants_record_ = true;
    return records_;
  }
  std::vector<expr::RecordPart> parts;
  for (const sql::ColumnDefinition& declared : options_.columns) {
    parts.push_back({expr::RecordPart::Use::unless_missing, column(declared.name, {}),
                     environment_.keep(declared.name)});
  }
  return expr::record(std::move(parts));
}

ExprPtr Source::time() {
  if (options_.timestamp.empty()) {
    const auto arrival = std::make_shared<expr::Slot>();
    arrival->column = Column::constant(&now_);
    return arrival;
  }
  const auto to_milliseconds = [this](Arena arena, const Value& value) {
    constexpr int64_t end_of_year_9999 = 253402300799999;
    if (value.type == OORT_INT && value.as.integer >= 0 && value.as.integer <= end_of_year_9999) {
      return Value::integer(value.as.integer);
    }
    const Value time =
        options_.validation.zone->to_time(value, options_.validation.timestamp_format);
    if (time.is_time()) return Value::integer(epoch_milliseconds(time));
    if (value.is_null()) return arena.error(fmt::format("{} is missing", options_.timestamp));
    return arena.error(fmt::format("{} is not a time: {}", options_.timestamp, to_json(value)));
  };
  // The declared type comes first, so that the codec hears of it.
  const ExprPtr declared = column(options_.timestamp, {});
  return checked(expr::row_by_row(
      to_milliseconds, declared ? declared : field(options_.timestamp, OORT_MISSING, {})));
}

ExprPtr Source::checked(ExprPtr value) {
  return checks_.emplace_back(std::move(value), std::make_shared<expr::Slot>()).second;
}

void Source::feed(Pass& pass, const SourceRows& rows) {
  now_ = Value::integer(pass.now);
  pass.next_cause = rows.count;
  for (size_t index = 0; index < field_slots_.size(); ++index) {
    field_slots_[index]->column = rows.fields[index];
  }
  records_->column = rows.records;
  metas_->column = rows.metas;

  Batch batch{&pass, pass.arena, expr::all_rows(rows.count, pass.arena)};
  drop_errors(batch, {&rows.records, 1});
  for (const auto& [value, slot] : checks_) {
    if (batch.rows.empty()) return;
    slot->column = value->evaluate(batch.rows, batch.arena);
    drop_errors(batch, {&slot->column, 1});
  }
  if (!batch.rows.empty()) emit(batch);
}

}  // namespace oort::operators
