// Writing an aggregate: a class that holds the running value of one group.
//
//   struct Product {
//     void add(double x) { product *= x; }
//     double result() const { return product; }
//
//     static constexpr uint32_t state_version = 1;
//     void save(oort::Packer& out) const { out.real(product); }
//     void restore(oort::Unpacker& in) { product = in.real(); }
//
//     double product = 1;
//   };
//   oort::aggregate<Product>(about)
//
// Parameters, results and state are as in function.hpp, but `bind` is static. A row is skipped
// where a scalar function would give NULL without a call. `add` copies what it keeps. `result` is
// called once, also for a group with no rows, and may point into the class. A group's first
// exception becomes its result.
#pragma once

#include <map>
#include <string>

#include "oort/function.hpp"

namespace oort {

namespace detail {

template <class T>
class AggregateSite : public Groups<T> {
 public:
  using Arguments = ParametersOf<&T::add>;

  explicit AggregateSite(Host host) : arguments_(host) {}

  void bind(std::span<const oort_argument> arguments) {
    arguments_.bind(arguments);
    if constexpr (requires { &T::bind; }) T::bind(arguments);
  }

  void add(const oort_call& call) {
    this->make_room(call.group_count);
    for (const uint32_t row : std::span(call.rows, call.row_count)) {
      const uint32_t group = call.groups[row];
      if (!failures_.empty() && failures_.contains(group)) [[unlikely]]
        continue;
      try {
        arguments_.apply(call, row, [&](auto&... each) { this->groups_[group].add(each...); });
      } catch (const std::exception& failure) {
        failures_.emplace(group, failure.what());
      }
    }
  }

  void finish(std::span<oort_value> results, Arena arena) {
    this->make_room(static_cast<uint32_t>(results.size()));
    for (uint32_t group = 0; group < results.size(); ++group) results[group] = result(group, arena);
    this->groups_.clear();
    failures_.clear();
  }

  void save(Packer& out) const {
    out.count(failures_.size());
    for (const auto& [group, reason] : failures_) {
      out.count(group);
      out.text(reason);
    }
    Groups<T>::save(out);
  }
  void restore(Unpacker& in, uint32_t version) {
    for (size_t left = in.length(); left > 0; --left) {
      const auto group = static_cast<uint32_t>(in.count());
      failures_.emplace(group, in.text());
    }
    Groups<T>::restore(in, version);
  }

 private:
  Value result(uint32_t group, Arena arena) {
    const auto failed = failures_.find(group);
    if (failed != failures_.end()) return arena.error(failed->second);
    try {
      return arena.clone(to_result(this->groups_[group].result()));
    } catch (const std::exception& failure) {
      return arena.error(failure.what());
    }
  }

  Arguments arguments_;
  std::map<uint32_t, std::string> failures_;
};

}  // namespace detail

template <class T>
Component aggregate(const About& about) {
  using Site = detail::AggregateSite<T>;
  const oort_aggregate table{
      detail::signature<typename Site::Arguments>(about), &detail::bind<Site>,
      [](void* self, const oort_call* call) { detail::instance<Site>(self).add(*call); },
      [](void* self, uint32_t group_count, oort_value* results, oort_arena* arena) {
        detail::instance<Site>(self).finish({results, group_count}, Arena(arena));
      }};
  return detail::function_component<Site>(about, OORT_AGGREGATE_1, table);
}

}  // namespace oort
