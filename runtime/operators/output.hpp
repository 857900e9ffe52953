#pragma once

#include "base/result_row.hpp"
#include "operators/operator.hpp"

namespace oort::operators {

/// Where results leave a rule for a sink. It takes any number of inputs, of any whole shape.
class Output final : public Operator {
 public:
  struct Options {
    bool send_errors = false;  // A failure becomes a row {"error": …}.
    bool send_meta = false;    // Rows gain the member __meta.
  };

  Output(std::span<const Port> inputs, Options options);

  void push(size_t input, const Batch& batch) override;

  /// The results of the pass, in order, in its arena.
  std::span<const ResultRow> take(Pass& pass);

 private:
  Options options_;
  Exprs records_;
  std::vector<ResultRow> rows_;
  std::vector<uint32_t> causes_;  // Only where results from several places must be merged.
};

}  // namespace oort::operators
