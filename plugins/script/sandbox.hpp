#pragma once

#include <optional>

#include "context.hpp"
#include "failure.hpp"
#include "limits.hpp"
#include "stopwatch.hpp"

namespace script {

/// A context with one set of globals, in which code runs under limits.
class Sandbox {
 public:
  explicit Sandbox(Limits limits) : limits_(limits) {
    JS_SetContextPrivate(context(), this);
    check(JS_AddInterruptCallback(context(), &may_go_on));
  }

  [[nodiscard]] JSContext* context() const { return context_.get(); }

  /// Gives up the globals for new ones.
  void renew() {
    static constexpr JSClass global_class{
        "global", JSCLASS_GLOBAL_FLAGS, &JS::DefaultGlobalClassOps, nullptr, nullptr, nullptr};
    realm_.reset();
    global_ = check(JS_NewGlobalObject(context(), &global_class, nullptr,
                                       JS::DontFireOnNewGlobalHook, JS::RealmOptions()));
    realm_.emplace(context(), global_);
    gauges_ = check(js::gc::NewMemoryInfoObject(context()));
  }

  /// Throws an Error if the script throws or passes a limit. While `body` runs, the limits are
  /// checked only after a `supervise`.
  template <class Body>
  void run(Body&& body) {
    stopwatch_.begin_call();
    breach_ = Breach::none;
    std::string thrown;
    try {
      body();
    } catch (const Aborted&) {
      thrown = take_exception(context());
    }
    if (breach_ == Breach::time) {
      throw oort::Error("the script ran past its timeout of " +
                        std::to_string(limits_.timeout.count()) + " ms");
    }
    if (breach_ == Breach::memory) throw lack_of_memory();
    if (!thrown.empty()) throw oort::Error(thrown);
  }

  /// From another thread: has a running script check its limits.
  void supervise() {
    stopwatch_.look();
    // Only the urgent kind reaches into a regular expression, which then has to start over.
    stopwatch_.has_run_out() ? JS_RequestInterruptCallback(context())
                             : JS_RequestInterruptCallbackCanWait(context());
  }

  /// Whether it holds more than the limit, garbage aside.
  [[nodiscard]] bool is_overfull() const {
    if (bytes_held() <= limits_.max_memory) return false;
    JS::PrepareForFullGC(context());
    JS::NonIncrementalGC(context(), JS::GCOptions::Shrink, JS::GCReason::API);
    return bytes_held() > limits_.max_memory;
  }

  [[nodiscard]] oort::Error lack_of_memory() const {
    return oort::Error("the script needs more than maxMemory (" +
                       std::to_string(limits_.max_memory) + " bytes)");
  }

 private:
  enum class Breach { none, time, memory };

  /// False ends the script in a way that it cannot catch.
  static bool may_go_on(JSContext* context) {
    auto& self = *static_cast<Sandbox*>(JS_GetContextPrivate(context));
    // This empties the nursery, whose arrays and strings the gauges leave out.
    const JS::AutoDisableGenerationalGC all_tenured(context);
    if (self.stopwatch_.has_run_out()) {
      self.breach_ = Breach::time;
    } else if (self.is_overfull()) {
      self.breach_ = Breach::memory;
    }
    return self.breach_ == Breach::none;
  }

  [[nodiscard]] int64_t bytes_held() const {
    double bytes = 0;
    JS::RootedValue reading(context());
    for (const char* gauge : {"gcBytes", "mallocBytes"}) {
      if (JS_GetProperty(context(), gauges_, gauge, &reading)) bytes += reading.toNumber();
    }
    return static_cast<int64_t>(bytes);
  }

  Limits limits_;
  Context context_ = make_context();
  JS::PersistentRootedObject global_{context()};
  JS::PersistentRootedObject gauges_{context()};
  std::optional<JSAutoRealm> realm_;
  Stopwatch stopwatch_{limits_.timeout};
  Breach breach_ = Breach::none;
};

}  // namespace script
