// Writing a function. parameters.hpp lists what it may take, and results.hpp what it may give.
//
//   oort::function({"sqrt", "x", "The square root", "sqrt(16)", "4"},
//                  [](double x) { return std::sqrt(x); })
//
// One that keeps something is a class with an operator(), given as oort::function<Class>(about).
// It may take a Host when constructed, and refuse a rule by throwing from
// `void bind(std::span<const oort_argument>)`. With `state_version`, `void save(Packer&) const` and
// `void restore(Unpacker&)`, its state is kept; give `restore` a `uint32_t version` as well to read
// other versions.
//
// A result must lie in the arena or in an argument. An exception fails that row alone.
#pragma once

#include <memory>

#include "oort/detail/call_site.hpp"
#include "oort/parameters.hpp"
#include "oort/results.hpp"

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

template <class Site>
oort_status bind(void* self, const oort_argument* arguments, size_t count, oort_error* error) {
  return guard(error, [&] { instance<Site>(self).bind({arguments, count}); });
}

/// A component whose instances are Sites, with its own copy of the table.
template <class Site, class Table>
[[gnu::cold]] Component function_component(const About& about, const char* interface,
                                           const Table& table) {
  auto kept = std::make_shared<const Table>(table);
  Component result = component<Site, Host>(about.name, about.description, {interface, kept.get()});
  result.table = std::move(kept);
  return result;
}

template <class Site>
[[gnu::cold]] Component evaluated_component(const About& about) {
  const oort_function table{
      signature<typename Site::Arguments>(about), &bind<Site>,
      [](void* self, const oort_call* call) { instance<Site>(self).evaluate(*call); }};
  return function_component<Site>(about, OORT_FUNCTION_1, table);
}

template <class T>
class ScalarSite : public StateOf<T> {
 public:
  using Arguments = ParametersOf<&T::operator()>;

  explicit ScalarSite(Host host) : arguments_(host), body_(make(host)) {}

  void bind(std::span<const oort_argument> arguments) {
    arguments_.bind(arguments);
    if constexpr (requires { &T::bind; }) body_.bind(arguments);
  }

  void evaluate(const oort_call& call) {
    for_each_result(call, [&](uint32_t row, oort_value& result) {
      arguments_.apply(call, row, [&](auto&... each) { result = to_result(body_(each...)); });
    });
  }

  void save(Packer& out) const { body_.save(out); }
  void restore(Unpacker& in, uint32_t version) { restore_state(body_, in, version); }

 private:
  static T make([[maybe_unused]] Host host) {
    if constexpr (std::is_default_constructible_v<T>) {
      return T();
    } else {
      return T(host);
    }
  }

  Arguments arguments_;
  T body_;
};

/// Makes a class of a plain function.
template <auto body, class = decltype(body)>
struct Plain;
template <auto body, class Result, class... Each>
struct Plain<body, Result (*)(Each...)> {
  Result operator()(Each... each) const { return body(each...); }
};

}  // namespace detail

template <class T>
Component function(const About& about) {
  return detail::evaluated_component<detail::ScalarSite<T>>(about);
}

/// A plain function, as oort::function<&round_to>(about).
template <auto body>
Component function(const About& about) {
  return function<detail::Plain<body>>(about);
}

/// The lambda may capture nothing: each call site makes its own from the type.
template <class Lambda>
Component function(const About& about, Lambda /*body*/) {
  return function<Lambda>(about);
}

}  // namespace oort
