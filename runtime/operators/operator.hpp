#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "expr/environment.hpp"
#include "expr/scope.hpp"
#include "operators/batch.hpp"

namespace oort::operators {

using expr::Demand;
using expr::Environment;
using expr::ExprPtr;
using expr::Exprs;
using expr::Shape;

class Operator;

/// An output of an operator. Only a switch has more than one.
struct Port {
  Operator* from = nullptr;
  size_t index = 0;
};

inline constexpr int64_t beginning_of_time = std::numeric_limits<int64_t>::min();
/// When the system clock goes back by more than this, windows in processing time start over.
inline constexpr int64_t clock_jump = 1000;

/// A node of a planned rule. It is the scope in which the next one binds its expressions.
/// Batches go depth first: an operator fills its slots, emits, and may then fill them again.
class Operator : public expr::Scope {
 public:
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  ~Operator() override = default;

  [[nodiscard]] const Shape& shape() const final { return shape_; }
  /// By default, what its first input provides.
  ExprPtr provide(const Demand& demand) override { return input().provide(demand); }

  virtual void push(size_t input, const Batch& batch) = 0;

  /// Called on each operator in turn, upstream first, at the end of every pass.
  virtual void settle(Pass& /*pass*/) {}

  /// No row will come out with a time before this.
  [[nodiscard]] virtual int64_t watermark() const;
  /// Whether open windows should close in this pass, whatever the time.
  [[nodiscard]] virtual bool is_flushing(const Pass& pass) const;
  /// Whether the sources that feed it have all ended.
  [[nodiscard]] virtual bool ended() const;
  /// The processing time at which it needs a pass, even without input.
  [[nodiscard]] virtual std::optional<int64_t> deadline(int64_t /*now*/) const { return {}; }

 protected:
  /// The shape starts as the first input's, with the sources and columns of all.
  explicit Operator(std::span<const Port> inputs);
  explicit Operator(const Port& input) : Operator({&input, 1}) {}

  [[nodiscard]] Operator& input(size_t index = 0) const { return *inputs_[index]; }
  [[nodiscard]] size_t input_count() const { return inputs_.size(); }
  [[nodiscard]] std::vector<expr::Scope*> input_scopes() const {
    return {inputs_.begin(), inputs_.end()};
  }
  Shape& mutable_shape() { return shape_; }

  void emit(const Batch& batch, size_t port = 0) const {
    for (const Edge& edge : edges_) {
      if (edge.port == port) edge.to->push(edge.input, batch);
    }
  }

  /// Reports the errors in `columns`, and takes their rows out of the batch. An error in a window
  /// costs all of it: the result is then false, and nothing more should be done with the batch.
  bool drop_errors(Batch& batch, std::span<const Column> columns) const;

 private:
  struct Edge {
    size_t port;
    Operator* to;
    size_t input;
  };

  std::vector<Operator*> inputs_;
  std::vector<Edge> edges_;
  Shape shape_;
};

}  // namespace oort::operators
