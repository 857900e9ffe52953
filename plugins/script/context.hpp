// SpiderMonkey's life cycle.
#pragma once

#include <js/ContextOptions.h>
#include <js/Initialization.h>
#include <js/Promise.h>
#include <js/Stack.h>
#include <jsapi.h>

#include <memory>
#include <mutex>

#include "oort/error.hpp"

namespace script {

/// SpiderMonkey can start only once in a process, and another version of this plugin may have been
/// first. Whoever started it must end its helper threads before the process exits.
class Library {
 public:
  Library() : is_starter_(!JS_IsInitialized()) {
    if (const char* fault = is_starter_ ? JS_InitWithFailureDiagnostic() : nullptr) {
      throw oort::Error(std::string("cannot start the JavaScript engine: ") + fault);
    }
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() {
    if (is_starter_) JS_ShutDown();
  }

 private:
  bool is_starter_;
};

/// Refuses work for later, since a script runs only during a call.
class NoJobs final : public JS::JobQueue {
  JSObject* getIncumbentGlobal(JSContext* context) override {
    return JS::CurrentGlobalOrNull(context);
  }
  bool enqueuePromiseJob(JSContext* context, JS::HandleObject /*promise*/, JS::HandleObject /*job*/,
                         JS::HandleObject /*site*/, JS::HandleObject /*global*/) override {
    JS_ReportErrorASCII(context, "a script cannot wait for a promise");
    return false;
  }
  void runJobs(JSContext* /*context*/) override {}
  [[nodiscard]] bool empty() const override { return true; }
  js::UniquePtr<SavedJobQueue> saveJobQueue(JSContext* /*context*/) override { return nullptr; }
};

using Context = std::unique_ptr<JSContext, decltype(&JS_DestroyContext)>;

/// The calling thread's context, which has the language and nothing more.
inline Context make_context() {
  constexpr size_t stack_bytes = size_t{1} << 20U;
  constexpr uint32_t nursery_bytes = uint32_t{1} << 20U;
  static const Library library;
  static NoJobs no_jobs;
  static std::mutex one_at_a_time;  // As SpiderMonkey asks of the first.
  const std::scoped_lock lock(one_at_a_time);

  // Its own limit would miss the contents of strings and arrays.
  Context context(JS_NewContext(UINT32_MAX), &JS_DestroyContext);
  if (context) {
    JS_SetNativeStackQuota(context.get(), stack_bytes);
    JS_SetGCParameter(context.get(), JSGC_MAX_NURSERY_BYTES, nursery_bytes);
    JS::ContextOptionsRef(context.get()).setWasm(false).setAsmJS(false);
    JS::SetJobQueue(context.get(), &no_jobs);
    if (JS::InitSelfHostedCode(context.get())) return context;
  }
  throw oort::Error::unavailable("there is no memory for the JavaScript engine");
}

}  // namespace script
