// Writing a function. parameters.hpp lists the types that it may take and give.
//
//   oort::function({"sqrt", "x", "The square root", "sqrt(16)", "4"},
//                  [](double x) { return std::sqrt(x); })
//
// One that keeps something, such as a compiled pattern, is a class with an operator(), given as
// oort::function<Class>(about). It may take a Host when constructed, and look at how the rule
// calls it in `void bind(std::span<const oort_argument>)`. An exception fails that row alone.
#pragma once

#include <memory>

#include "oort/parameters.hpp"
#include "oort/plugin.hpp"

namespace oort {

/// What the reference says about a function. abi/function.h explains the fields and the flags.
struct About {
  const char* name;
  const char* parameters = "";
  const char* description = "";
  const char* example = nullptr;
  const char* result = nullptr;
  const char* input = nullptr;
  uint32_t flags = 0;
};

namespace detail {

template <class Parameters>
oort_signature signature(const About& about) {
  return {about.parameters,  about.example,    about.input, about.result,
          Parameters::least, Parameters::most, about.flags};
}

template <class T, class Parameters>
oort_status bind([[maybe_unused]] void* self, const oort_argument* arguments, size_t count,
                 oort_error* error) {
  return guard(error, [&] {
    Parameters::check_constants({arguments, count});
    if constexpr (requires { &T::bind; }) instance<T>(self).bind({arguments, count});
  });
}

/// Sets each row's result to `body(row, arguments...)`.
template <class Parameters, class Body>
void evaluate_rows(const oort_call& call, Body body) {
  const Arena arena(call.arena);
  const std::span arguments(call.arguments, call.argument_count);
  for (const uint32_t row : std::span(call.rows, call.row_count)) {
    try {
      const auto evaluate = [&](auto&... each) { call.results[row] = to_result(body(row, each...)); };
      if (!Parameters::with_arguments(arguments, row, arena, evaluate)) {
        call.results[row] = Value::null();
      }
    } catch (const std::exception& failure) {
      call.results[row] = arena.error(failure.what());
    }
  }
}

template <class T, class Table>
Component function_component(const About& about, const char* interface, const Table& table) {
  auto kept = std::make_shared<const Table>(table);
  Component result = component<T, Host>(about.name, about.description, {interface, kept.get()});
  result.table = std::move(kept);
  return result;
}

}  // namespace detail

template <class T>
Component function(const About& about) {
  using Parameters = decltype(detail::parameters_of(&T::operator()));
  const oort_function table{
      detail::signature<Parameters>(about), &detail::bind<T, Parameters>,
      [](void* self, const oort_call* call) {
        detail::evaluate_rows<Parameters>(*call, [&](uint32_t /*row*/, auto&... arguments) {
          return detail::instance<T>(self)(arguments...);
        });
      }};
  return detail::function_component<T>(about, OORT_FUNCTION_1, table);
}

/// The lambda may capture nothing: each call site makes its own from the type.
template <class Lambda>
Component function(const About& about, Lambda /*body*/) {
  return function<Lambda>(about);
}

}  // namespace oort
