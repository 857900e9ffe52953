#pragma once

#include <deque>
#include <map>

#include "operators/row_store.hpp"
#include "operators/stage.hpp"
#include "operators/window_output.hpp"

namespace oort::operators {

/// GROUP BY and aggregates: a row for each group of a window, in order of first appearance. A plain
/// column has the value of the group's first row.
///
/// Fed with panes, it aggregates as rows arrive, so its memory follows the groups and not the rows.
class Group final : public Operator, public expr::Stateful {
 public:
  Group(Environment& environment, const Port& from, const sql::Expressions& keys);

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  struct Aggregate {
    sql::ExpressionPtr call;
    expr::AggregateSite site;
    std::shared_ptr<expr::Slot> slot;
  };
  /// The groups of one window.
  struct Table {
    expr::KeyTable keys{expr::KeyTable::Match::by_text};
    RowStore first_rows;
    std::vector<expr::Accumulator> accumulators;
    std::string failure;
  };

  [[nodiscard]] bool takes_panes() const { return input().shape().kind == Shape::Kind::panes; }
  Table& table_of(uint64_t pane);
  void add(const Batch& batch);
  void add(Table& table, const Batch& batch, std::span<const Column> columns);
  void close(const Batch& closing);

  Environment& environment_;
  Stage stage_;
  Carrier carrier_;
  WindowOutput output_;
  size_t key_count_;
  Exprs inputs_;  // The keys, and then each aggregate's arguments.
  std::deque<Aggregate> aggregates_;
  std::map<uint64_t, std::unique_ptr<Table>> tables_;  // By pane.
  std::unique_ptr<Table> spare_;
};

}  // namespace oort::operators
