// Writing a graph node. abi/operator.h has the contract.
//
//   class MyNode {
//    public:
//     static constexpr uint32_t flags = OORT_OPERATOR_SLOW;  // If it has any.
//     explicit MyNode(Config config);
//     void transform(const oort::Transform& batch) {
//       batch.each([&](oort::Value item, oort::Value meta) { return item; });
//     }
//   };
//   oort::graph_node<MyNode>("mine", "Passes each item on")
//
// An exception fails one item if it is thrown inside `each`, and otherwise the whole batch.
#pragma once

#include "oort/abi/operator.h"
#include "oort/plugin.hpp"

namespace oort {

/// A batch of items, and the place for their results.
class Transform {
 public:
  explicit Transform(const oort_transform& batch) : batch_(&batch) {}

  [[nodiscard]] Arena arena() const { return Arena(batch_->arena); }

  /// Takes the result of each item, in order, from `step(item, meta)`.
  template <class Step>
  void each(Step&& step) const {
    for (size_t index = 0; index < batch_->count; ++index) {
      try {
        batch_->results[index] = step(Value(batch_->items[index]), Value(batch_->metas[index]));
      } catch (const std::exception& failure) {
        batch_->results[index] = arena().error(failure.what());
      }
    }
  }

 private:
  const oort_transform* batch_;
};

template <class T>
Component graph_node(const char* name, const char* description = "") {
  static constexpr oort_operator table = [] {
    oort_operator calls{};
    if constexpr (requires { T::flags; }) calls.flags = T::flags;
    calls.transform = [](void* self, const oort_transform* batch) {
      try {
        detail::instance<T>(self).transform(Transform(*batch));
      } catch (const std::exception& failure) {
        std::fill_n(batch->results, batch->count, Arena(batch->arena).error(failure.what()));
      }
    };
    return calls;
  }();
  return detail::component<T, Host>(name, description, {OORT_OPERATOR_1, &table});
}

}  // namespace oort
