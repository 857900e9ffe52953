#pragma once

#include "expr/record.hpp"
#include "operators/stage.hpp"

namespace oort::operators {

/// The select list. Later operators see only its columns.
class Pick final : public Operator {
 public:
  /// Which NULL items are written out as null.
  enum class Nulls {
    arrived,  // Those that are a bare column, and arrived as null.
    named,    // Also missing columns, and items with an alias.
    all
  };

  Pick(Environment& environment, const Port& from, const std::vector<sql::SelectItem>& items,
       Nulls nulls);

  /// The name of the item that yields rows, or empty. Its value is still the whole array.
  [[nodiscard]] const std::string& row_yielder() const { return row_yielder_; }

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;

 private:
  struct Item {
    expr::RecordPart part;  // A star's value is bound only if the whole row is demanded.
    sql::ExpressionPtr star;
  };

  void add_star(const sql::SelectItem& item);
  void add_value(const sql::SelectItem& item);
  [[nodiscard]] expr::RecordPart::Use use_of(const sql::SelectItem& item) const;
  ExprPtr column(const Demand& demand);
  ExprPtr record();

  Environment& environment_;
  Stage stage_;
  Nulls nulls_;
  std::vector<Item> items_;
  Exprs values_;
  std::vector<std::shared_ptr<expr::Slot>> slots_;
  std::string row_yielder_;
  size_t unnamed_ = 0;
  bool has_varying_columns_ = false;
};

}  // namespace oort::operators
