// What the wrappers of scalar, analytic and aggregate functions have in common.
#pragma once

#include <tuple>
#include <vector>

#include "oort/detail/parameter.hpp"
#include "oort/plugin.hpp"

namespace oort::detail {

/// The parameter list of one member function.
template <class... Each>
class Parameters {
 public:
  static constexpr uint32_t least = (Parameter<Each>::least + ... + 0U);
  static constexpr uint32_t most = static_cast<uint32_t>(
      std::min<uint64_t>((Parameter<Each>::most + ... + uint64_t{0}), OORT_ANY_NUMBER));

  explicit Parameters([[maybe_unused]] Host host) : each_(Parameter<Each>(host)...) {}

  /// Throws if a constant argument does not fit its parameter.
  [[gnu::noinline]] void bind(std::span<const oort_argument> arguments) {
    OwnedArena scratch;
    ArgumentReader in(arguments, scratch);
    read(in);
    in.throw_if_mistaken();
  }

  /// Calls `body` with the row's arguments, unless one that cannot be NULL is.
  template <class Body>
  void apply(const oort_call& call, uint32_t row, Body body) {
    ArgumentReader in(call, row);
    std::tuple<Each...> arguments = read(in);
    if (in.saw_null()) return;
    in.throw_if_mistaken();
    std::apply(body, arguments);
  }

 private:
  std::tuple<Each...> read(ArgumentReader& in) {
    return std::apply([&](auto&... each) { return std::tuple<Each...>{each.read(in)...}; }, each_);
  }

  std::tuple<Parameter<Each>...> each_;
};

template <class Result, class Class, class... Each>
Parameters<std::remove_cvref_t<Each>...> parameters_of(Result (Class::*)(Each...));
template <class Result, class Class, class... Each>
Parameters<std::remove_cvref_t<Each>...> parameters_of(Result (Class::*)(Each...) const);
template <class Result, class... Each>
Parameters<std::remove_cvref_t<Each>...> parameters_of(Result (*)(Each...));

template <auto function>
using ParametersOf = decltype(parameters_of(function));

/// Runs `body(row, result)` for each row. The result starts as NULL, and an exception is its error.
template <class Body>
void for_each_result(const oort_call& call, Body body) {
  for (const uint32_t row : std::span(call.rows, call.row_count)) {
    call.results[row] = Value::null();
    try {
      body(row, call.results[row]);
    } catch (const std::exception& failure) {
      call.results[row] = Arena(call.arena).error(failure.what());
    }
  }
}

/// As a base class, makes a wrapper Stateful if T is.
template <class T>
struct StateOf {};
template <Stateful T>
struct StateOf<T> {
  static constexpr uint32_t state_version = T::state_version;
};

/// A class that takes no version reads only its own.
template <Stateful T>
void restore_state(T& target, Unpacker& in, uint32_t version) {
  if constexpr (requires { target.restore(in, version); }) {
    target.restore(in, version);
  } else {
    if (version != T::state_version) {
      throw Error("cannot read state of version " + std::to_string(version));
    }
    target.restore(in);
  }
}

/// A T for each group or partition.
template <class T>
class Groups : public StateOf<T> {
 public:
  void save(Packer& out) const {
    out.count(groups_.size());
    for (const T& group : groups_) group.save(out);
  }
  void restore(Unpacker& in, uint32_t version) {
    for (uint64_t left = in.count(); left > 0; --left) {
      restore_state(groups_.emplace_back(), in, version);
    }
  }

 protected:
  void make_room(uint32_t count) {
    if (groups_.size() < count) groups_.resize(count);
  }

  std::vector<T> groups_;
};

}  // namespace oort::detail
