#include "expr/call.hpp"

#include <fmt/core.h>

#include "expr/key_table.hpp"

namespace oort::expr {
namespace {

class Call final : public Expr, public Stateful {
 public:
  Call(CallSite site, Environment& environment)
      : site_(std::move(site)),
        table_(*site_.function.table<oort_function>(OORT_FUNCTION_1)),
        instance_(site_.instantiate(environment)),
        inputs_(site_.arguments) {
    if (instance_->has_state()) environment.stateful.push_back(this);
    if ((table_.signature.flags & OORT_FUNCTION_EFFECTFUL) != 0) environment.may_block = true;
  }

  /// The inputs are then the arguments, the partition keys, and last WHEN.
  void make_analytic(const Exprs& partition, ExprPtr when) {
    inputs_.insert(inputs_.end(), partition.begin(), partition.end());
    inputs_.push_back(when ? std::move(when) : expr::constant(Value::boolean(true)));
    partitions_.emplace(KeyTable::Match::by_value);
  }

  Column evaluate(Selection rows, Arena arena) override {
    const auto columns = evaluate_all(inputs_, rows, arena);
    auto* results = cells_for<Value>(rows, arena);
    rows = without_errors(rows, columns, arena,
                          [&](uint32_t row, const Value& error) { results[row] = error; });
    if (rows.empty()) return Column::of(results);

    const size_t count = site_.arguments.size();
    oort_call call{columns.data(), count,      rows.data(), rows.size(), nullptr, 0, {},
                   results,        arena.abi()};
    if (partitions_) {
      call.groups =
          partitions_->insert(columns.subspan(count, columns.size() - count - 1), rows, arena);
      call.group_count = partitions_->size();
      call.when = columns.back();
    }
    table_.evaluate(instance_->self(), &call);
    for (const uint32_t row : rows) {
      if (results[row].is_error()) [[unlikely]]
        results[row] = site_.blame(results[row], arena);
    }
    return Column::of(results);
  }

  void save(Packer& out) const override {
    if (partitions_) partitions_->save(out);
    instance_->save(out);
  }
  void restore(Unpacker& in) override {
    if (partitions_) partitions_->restore(in);
    instance_->restore(in);
  }

 private:
  CallSite site_;
  const oort_function& table_;
  std::unique_ptr<host::Instance> instance_;
  Exprs inputs_;
  std::optional<KeyTable> partitions_;
};

}  // namespace

std::unique_ptr<host::Instance> CallSite::instantiate(const Environment& environment) const {
  auto instance = std::make_unique<host::Instance>(function, environment.context);
  std::vector<oort_argument> described;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Value* known = arguments[index]->constant();
    described.push_back(
        {known != nullptr && !known->is_error() ? *known : Value(), lend(argument_names[index])});
  }
  const auto bind = is_aggregate(function) ? function.table<oort_aggregate>(OORT_AGGREGATE_1)->bind
                                           : function.table<oort_function>(OORT_FUNCTION_1)->bind;
  checked([&](oort_error* error) {
    return bind(instance->self(), described.data(), described.size(), error);
  });
  return instance;
}

Value CallSite::blame(const Value& error, Arena arena) const {
  return arena.error(fmt::format("{}: {}", function->name, error.text()));
}

bool is_aggregate(const host::Component& function) {
  return function.table<oort_aggregate>(OORT_AGGREGATE_1) != nullptr;
}

const oort_signature& signature_of(const host::Component& function) {
  return is_aggregate(function) ? function.table<oort_aggregate>(OORT_AGGREGATE_1)->signature
                                : function.table<oort_function>(OORT_FUNCTION_1)->signature;
}

ExprPtr scalar_call(CallSite site, Environment& environment) {
  return std::make_shared<Call>(std::move(site), environment);
}

ExprPtr analytic_call(CallSite site, const Exprs& partition, ExprPtr when,
                      Environment& environment) {
  auto call = std::make_shared<Call>(std::move(site), environment);
  call->make_analytic(partition, std::move(when));
  return call;
}

}  // namespace oort::expr
