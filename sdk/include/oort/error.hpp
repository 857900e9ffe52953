// The one error type, and its way across the ABI.
#pragma once

#include <algorithm>
#include <cerrno>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include "oort/abi/base.h"

namespace oort {

/// A failure whose status tells the caller what to do: try again, or tell the user.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& reason, oort_status status = OORT_INVALID)
      : std::runtime_error(reason), status_(status) {}

  [[nodiscard]] static Error unavailable(const std::string& reason) {
    return Error(reason, OORT_UNAVAILABLE);
  }

  /// From `errno`, as in "cannot open x: No such file or directory".
  [[nodiscard]] static Error from_errno(std::string_view action, oort_status status) {
    const std::string cause = std::generic_category().message(errno);
    return Error(std::string(action) + ": " + cause, status);
  }

  /// The same failure, with where it happened in front.
  [[nodiscard]] Error within(std::string_view context) const {
    return Error(std::string(context) + ": " + what(), status_);
  }

  [[nodiscard]] oort_status status() const { return status_; }

 private:
  oort_status status_;
};

/// An exception that nobody classified is worth another try.
inline oort_status status_of(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error != nullptr ? error->status() : oort_status{OORT_UNAVAILABLE};
}

/// Runs `body`, adding `context` to the Error that it may throw.
template <class Body>
decltype(auto) within(std::string_view context, Body&& body) {
  try {
    return body();
  } catch (const Error& error) {
    throw error.within(context);
  }
}

/// Runs `body` on the callee's side of the ABI, turning an exception into a status.
template <class Body>
oort_status guard(oort_error* error, Body&& body) noexcept {
  try {
    body();
    return OORT_OK;
  } catch (const std::exception& failure) {
    error->text[std::string_view(failure.what()).copy(error->text, sizeof error->text - 1)] = '\0';
    return status_of(failure);
  }
}

/// Runs `call(oort_error*)` on the caller's side of the ABI, turning a status into an exception.
template <class Call>
void checked(Call&& call) {
  oort_error error{};
  if (const oort_status status = call(&error); status != OORT_OK) {
    error.text[sizeof error.text - 1] = '\0';
    throw Error(error.text, status);
  }
}

}  // namespace oort
