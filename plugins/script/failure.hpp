// How SpiderMonkey's failures become exceptions. None may pass through SpiderMonkey's own frames.
#pragma once

#include <js/ErrorReport.h>
#include <js/Exception.h>

#include <exception>
#include <string>

namespace script {

/// A call into the engine failed: the script threw, or was stopped.
struct Aborted : std::exception {};

/// Passes on the result of a call that gives false or null when it fails.
template <class Result>
Result check(Result result) {
  if (!result) throw Aborted();
  return result;
}

/// Takes what the script threw, and tells it as in "line 3: TypeError: x is undefined".
inline std::string take_exception(JSContext* context) {
  constexpr size_t longest = 400;
  JS::ExceptionStack thrown(context);
  JS::ErrorReportBuilder builder(context);
  if (!JS_IsExceptionPending(context) || !JS::StealPendingExceptionStack(context, &thrown) ||
      !builder.init(context, thrown, JS::ErrorReportBuilder::WithSideEffects)) {
    JS_ClearPendingException(context);
    return "the script failed with no reason that can be shown";
  }
  const std::string_view text = builder.toStringResult().c_str();
  size_t size = std::min(text.size(), longest);
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;  // To a character's end.
  const unsigned line = builder.report()->lineno;
  const std::string place = line > 0 ? "line " + std::to_string(line) + ": " : "";
  return place + std::string(text.substr(0, size));
}

}  // namespace script
