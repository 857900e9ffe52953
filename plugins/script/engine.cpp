#include "engine.hpp"

#include <js/CompilationAndEvaluation.h>
#include <js/SourceText.h>

#include "sandbox.hpp"
#include "values.hpp"

namespace script {
namespace {

JS::Value evaluate(JSContext* context, std::string_view code) {
  JS::CompileOptions options(context);
  options.setFileAndLine("script", 1);
  JS::SourceText<mozilla::Utf8Unit> text;
  check(text.init(context, code.data(), code.size(), JS::SourceOwnership::Borrowed));
  JS::RootedValue result(context);
  check(JS::Evaluate(context, options, text, &result));
  return result;
}

}  // namespace

struct Engine::Parts {
  Parts(std::string code, Limits limits, oort::Host host)
      : source(std::move(code)),
        sandbox(limits),
        values(sandbox.context(), oort::Calendar(host), limits.max_memory),
        exec(sandbox.context()) {}

  oort::Value call(const oort::Value& item, const oort::Value& meta, oort::Arena arena) {
    JSContext* context = sandbox.context();
    JS::RootedValueArray<2> arguments(context);
    arguments[0].set(values.to_script(item));
    arguments[1].set(values.to_script(meta.is_missing() ? oort::Value::object({}) : meta));
    JS::RootedValue returned(context);
    check(JS::Call(context, JS::UndefinedHandleValue, exec, arguments, &returned));
    return values.from_script(returned, arena);
  }

  /// Globals that have outgrown the limit would fail every later call, and still go on growing.
  void shed_excess() {
    if (!sandbox.is_overfull()) return;
    exec.setUndefined();
    throw oort::Error(std::string(sandbox.lack_of_memory().what()) +
                      " for its globals, which start afresh");
  }

  std::string source;
  Sandbox sandbox;
  Values values;
  JS::PersistentRootedValue exec;  // Undefined until the script is loaded.
};

Engine::Engine(std::string source, Limits limits, oort::Host host)
    : parts_(std::make_unique<Parts>(std::move(source), limits, host)) {}

Engine::~Engine() = default;

void Engine::load() {
  Sandbox& sandbox = parts_->sandbox;
  sandbox.run([&] {
    sandbox.renew();
    parts_->values.renew();
    evaluate(sandbox.context(), parts_->source);
    // What `const` defines is no property of the global object.
    parts_->exec = evaluate(sandbox.context(), "typeof exec === 'function' ? exec : undefined");
  });
  if (parts_->exec.isUndefined()) throw oort::Error("the script must define a function exec");
  if (sandbox.is_overfull()) throw sandbox.lack_of_memory();
}

oort::Value Engine::exec(const oort::Value& item, const oort::Value& meta, oort::Arena arena) {
  if (parts_->exec.isUndefined()) load();
  oort::Value result;
  try {
    parts_->sandbox.run([&] { result = parts_->call(item, meta, arena); });
  } catch (const oort::Error&) {
    parts_->shed_excess();
    throw;
  }
  parts_->shed_excess();
  return result;
}

void Engine::supervise() { parts_->sandbox.supervise(); }

}  // namespace script
