#pragma once

#include "oort/abi/operator.h"
#include "operators/carrier.hpp"

namespace oort::operators {

/// A node that a plugin provides. It gets whole rows, and gives whole rows.
class Transform final : public Operator, public expr::Stateful {
 public:
  Transform(Environment& environment, const Port& from, const std::string& type,
            const Properties& properties);

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;
  void save(Packer& out) const override { instance_.save(out); }
  void restore(Unpacker& in) override { instance_.restore(in); }

 private:
  host::Instance instance_;
  const oort_operator& calls_;
  Carrier carrier_;  // For the metadata and the time, which each result takes from its row.
  ExprPtr input_record_;
  ExprPtr input_meta_;
  std::shared_ptr<expr::Slot> records_ = std::make_shared<expr::Slot>();
};

}  // namespace oort::operators
