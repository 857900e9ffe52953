#include "expr/array_map.hpp"

#include <fmt/core.h>

namespace oort::expr {
namespace {

/// A scope whose every column is the item at hand.
class ItemScope final : public Scope {
 public:
  [[nodiscard]] const Shape& shape() const override { return shape_; }
  ExprPtr provide(const Demand& demand) override {
    return demand.what == Demand::What::column ? items : nullptr;
  }

  std::shared_ptr<Slot> items = std::make_shared<Slot>();

 private:
  Shape shape_;
};

}  // namespace

ExprPtr array_map(Binder& binder, const sql::Expression& call) {
  const sql::Expression& name = *call.operands[0];
  if (!name.value->is_string()) name.place.fail("expected the name of a function, in quotes");
  ItemScope scope;
  const ExprPtr each =
      Binder(binder.environment(), scope)
          .value(sql::make({.kind = sql::Kind::call,
                            .place = name.place,
                            .name = std::string(name.value->text()),
                            .operands = {sql::make({.kind = sql::Kind::column})}}));
  const auto map = [each, items = scope.items](Arena arena, const Value& array) {
    if (array.is_null() || (array.is_array() && array.size == 0)) return Value::null();
    if (!array.is_array()) {
      return arena.error(fmt::format("array_map needs an array, not {}", array.type_name()));
    }
    items->column = Column::of(array.items().data());
    const Column results = each->evaluate(all_rows(array.size, arena), arena);
    const auto mapped = arena.allocate<Value>(array.size);
    for (uint32_t index = 0; index < array.size; ++index) {
      if (results[index].is_error()) return results[index];
      mapped[index] = results[index];
    }
    return Value::array(mapped);
  };
  return row_by_row(map, binder.value(call.operands[1]));
}

}  // namespace oort::expr
