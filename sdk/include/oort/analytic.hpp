// Writing an analytic function: a class that remembers the earlier rows of one partition.
//
//   struct Seen {
//     int64_t update(oort::Value x) { return count += x.is_null() ? 0 : 1; }
//     int64_t peek() const { return count; }
//
//     static constexpr uint32_t state_version = 1;
//     void save(oort::Packer& out) const { out.integer(count); }
//     void restore(oort::Unpacker& in) { count = in.integer(); }
//
//     int64_t count = 0;
//   };
//   oort::analytic<Seen>(about)
//
// `update` takes each row that meets the call's WHEN, and `peek` answers for the others. `peek` has
// the same parameters, or just the first few, or none. Parameters, results and state are as in
// function.hpp, but `bind` is static. The class copies what it keeps, and so must copy a kept
// value into the arena to return it.
#pragma once

#include "oort/function.hpp"

namespace oort {

namespace detail {

template <class T>
class AnalyticSite : public Groups<T> {
 public:
  using Arguments = ParametersOf<&T::update>;

  explicit AnalyticSite(Host host) : update_(host), peek_(host) {}

  void bind(std::span<const oort_argument> arguments) {
    update_.bind(arguments);
    peek_.bind(arguments);
    if constexpr (requires { &T::bind; }) T::bind(arguments);
  }

  void evaluate(const oort_call& call) {
    this->make_room(call.group_count);
    for_each_result(call, [&](uint32_t row, oort_value& result) {
      T& partition = this->groups_[call.groups[row]];
      if (Column(call.when)[row].is_true()) {
        update_.apply(call, row,
                      [&](auto&... each) { result = to_result(partition.update(each...)); });
      } else {
        peek_.apply(call, row, [&](auto&... each) {
          result = to_result(std::as_const(partition).peek(each...));
        });
      }
    });
  }

 private:
  Arguments update_;
  ParametersOf<&T::peek> peek_;
};

}  // namespace detail

template <class T>
Component analytic(About about) {
  about.flags |= OORT_FUNCTION_ANALYTIC;
  return detail::evaluated_component<detail::AnalyticSite<T>>(about);
}

}  // namespace oort
