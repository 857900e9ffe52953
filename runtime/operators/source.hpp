#pragma once

#include "expr/conversion.hpp"
#include "operators/operator.hpp"

namespace oort::operators {

/// Decoded rows, as a source operator takes them.
struct SourceRows {
  uint32_t count = 0;
  std::span<const Column> fields;  // One for each of Source::fields().
  Column records;                  // An ERROR for a message that did not decode.
  Column metas;
};

/// Where a stream's rows enter a rule. It applies the schema, and knows what must be decoded.
class Source final : public Operator {
 public:
  struct Options {
    std::string name;
    std::vector<sql::ColumnDefinition> columns;  // None if the stream is schemaless.
    expr::Validation validation;
    std::string timestamp;  // The field of event time. Empty for processing time.
  };

  struct Field {
    std::string name;
    oort_type declared;
    sql::Place place;  // Where the rule first names it.
  };

  Source(Environment& environment, Options options);

  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] bool wants_record() const { return wants_record_; }
  [[nodiscard]] bool wants_meta() const { return wants_meta_; }

  void feed(Pass& pass, const SourceRows& rows);
  void end() { ended_ = true; }
  /// Its rows come again at each start, so they need not be saved.
  void mark_reloaded() { reloaded_ = true; }
  [[nodiscard]] bool is_reloaded() const { return reloaded_; }

  ExprPtr provide(const Demand& demand) override;
  void push(size_t /*input*/, const Batch& /*batch*/) override {}
  void settle(Pass& pass) override { now_ = Value::integer(pass.now); }
  [[nodiscard]] int64_t watermark() const override { return now_.as.integer; }
  [[nodiscard]] bool ended() const override { return ended_; }

 private:
  using SlotPtr = std::shared_ptr<expr::Slot>;

  ExprPtr field(const std::string& name, oort_type declared, const sql::Place& place);
  ExprPtr column(const std::string& name, const sql::Place& place);
  ExprPtr record();
  ExprPtr time();
  /// Works `value` out for each row, and drops the rows at which it fails.
  ExprPtr checked(ExprPtr value);

  Environment& environment_;
  Options options_;
  std::vector<Field> fields_;
  std::vector<SlotPtr> field_slots_;
  Exprs columns_;  // By declared column, once demanded.
  std::vector<std::pair<ExprPtr, SlotPtr>> checks_;
  SlotPtr records_ = std::make_shared<expr::Slot>();
  SlotPtr metas_ = std::make_shared<expr::Slot>();
  ExprPtr time_;
  Value now_ = Value::integer(beginning_of_time);
  bool wants_record_ = false;
  bool wants_meta_ = false;
  bool ended_ = false;
  bool reloaded_ = false;
};

}  // namespace oort::operators
