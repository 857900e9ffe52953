#pragma once

#include <map>

#include "operators/row_store.hpp"
#include "operators/window_output.hpp"

namespace oort::operators {

/// Keeps the rows of open panes, and sends each pane as a whole window when it closes. A row is
/// kept once, however many panes it is in.
class Collect final : public Operator, public expr::Stateful {
 public:
  Collect(Environment& environment, const Port& from);

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  /// The rows that belong to the same panes.
  struct Share {
    RowStore rows;
    std::string failure;
  };

  void close(const Batch& closing);

  Carrier carrier_;
  WindowOutput output_;
  std::map<std::pair<uint64_t, uint64_t>, Share> shares_;  // By last pane, and then first.
};

}  // namespace oort::operators
