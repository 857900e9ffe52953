#include "operators/output.hpp"

#include <algorithm>
#include <numeric>

#include "expr/record.hpp"

namespace oort::operators {

Output::Output(std::span<const Port> inputs, Options options)
    : Operator(inputs), options_(options) {
  using Use = expr::RecordPart::Use;
  for (const Port& port : inputs) {
    std::vector<expr::RecordPart> parts{{Use::fill, port.from->provide({Demand::What::record})}};
    if (ExprPtr meta = options.send_meta ? port.from->provide({Demand::What::meta}) : nullptr) {
      parts.push_back({Use::unless_null, std::move(meta), "__meta"});
    }
    records_.push_back(expr::record(std::move(parts)));
  }
}

void Output::push(size_t input, const Batch& batch) {
  const Shape& from = this->input(input).shape();
  const bool merges = input_count() > 1 || options_.send_errors;
  if (batch.rows.empty()) {
    rows_.emplace_back();
    if (merges) causes_.push_back(batch.window_cause);
    return;
  }
  const Column records = records_[input]->evaluate(batch.rows, batch.arena);
  const size_t first = rows_.size();
  rows_.resize(first + batch.rows.size());
  for (size_t index = 0; index < batch.rows.size(); ++index) {
    const uint32_t row = batch.rows[index];
    const bool ends = from.kind == Shape::Kind::rows || index + 1 == batch.rows.size() ||
                      (from.kind == Shape::Kind::bundles &&
                       batch.cause(batch.rows[index + 1]) != batch.cause(row));
    // The group that stands in for an empty window has no row of its own.
    const Value record = records[row].is_object() ? records[row] : Value::object({});
    rows_[first + index] = {batch.transient ? batch.pass->arena.clone(record) : record, ends};
    if (merges) causes_.push_back(from.is_collection() ? batch.window_cause : batch.cause(row));
  }
}

std::span<const ResultRow> Output::take(Pass& pass) {
  if (options_.send_errors) {
    for (const Failure& failure : pass.failures) {
      rows_.push_back({pass.arena.object({{"error", pass.arena.string(failure.reason)}})});
      causes_.push_back(failure.cause);
    }
  }
  if (rows_.empty()) return {};
  const auto results = pass.arena.copy<ResultRow>(rows_);
  if (!std::ranges::is_sorted(causes_)) {
    const auto order = pass.arena.allocate<uint32_t>(rows_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t index) { return causes_[index]; });
    std::ranges::transform(order, results.begin(), [&](uint32_t index) { return rows_[index]; });
  }
  rows_.clear();
  causes_.clear();
  return results;
}

}  // namespace oort::operators
