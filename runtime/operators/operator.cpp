#include "operators/operator.hpp"

#include <algorithm>

namespace oort::operators {
namespace {

void add_new(std::vector<std::string>& names, const std::vector<std::string>& others) {
  for (const std::string& name : others) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
}

}  // namespace

Operator::Operator(std::span<const Port> inputs) {
  for (const Port& port : inputs) {
    const Shape& other = port.from->shape();
    if (inputs_.empty()) shape_ = other;
    add_new(shape_.sources, other.sources);
    if (shape_.columns && other.columns) {
      add_new(*shape_.columns, *other.columns);
    } else {
      shape_.columns.reset();
    }
    port.from->edges_.push_back({port.index, this, inputs_.size()});
    inputs_.push_back(port.from);
  }
}

int64_t Operator::watermark() const {
  int64_t lowest = std::numeric_limits<int64_t>::max();
  for (const Operator* each : inputs_) lowest = std::min(lowest, each->watermark());
  return lowest;
}

bool Operator::is_flushing(const Pass& pass) const {
  return inputs_.empty() ? pass.final : input().is_flushing(pass);
}

bool Operator::ended() const { return std::ranges::all_of(inputs_, &Operator::ended); }

bool Operator::drop_errors(Batch& batch, std::span<const Column> columns) const {
  const Shape::Kind kind = inputs_.empty() ? Shape::Kind::rows : input().shape().kind;
  std::string_view first;
  batch.rows =
      expr::without_errors(batch.rows, columns, batch.arena, [&](uint32_t row, const Value& error) {
        if (kind < Shape::Kind::panes) {
          batch.pass->failures.push_back({batch.cause(row), std::string(error.text())});
        } else if (first.empty()) {
          first = error.text();
        }
      });
  if (first.empty()) return true;
  if (kind == Shape::Kind::panes) {
    if (batch.panes.failure.empty()) batch.panes.failure = first;
    return true;
  }
  batch.pass->failures.push_back({batch.window_cause, std::string(first)});
  return false;
}

}  // namespace oort::operators
