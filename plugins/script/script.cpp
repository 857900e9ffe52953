#include "engine.hpp"
#include "oort/operator.hpp"
#include "oort/results.hpp"
#include "worker.hpp"

namespace script {
namespace {

using oort::Value;

/// Passes each row or window through a JavaScript function.
class Node {
 public:
  struct Config {
    std::string script;
    bool is_aggregate = false;
    std::chrono::milliseconds timeout{1000};
    int64_t max_memory = int64_t{64} << 20U;
  };
  static constexpr auto settings = oort::settings(
      oort::required("script", &Config::script,
                     "JavaScript that defines exec(msg, meta) for rows, or exec(rows) for windows"),
      oort::optional("isAgg", &Config::is_aggregate,
                     "For a window, exec returns one row rather than an array of them"),
      oort::optional("timeout", &Config::timeout, "Processor time for one call")
          .between(1, std::chrono::milliseconds(std::chrono::hours(1)).count()),
      oort::optional("maxMemory", &Config::max_memory,
                     "Bytes that the script may hold, and that a result may take")
          .between(int64_t{4} << 20U, int64_t{2} << 30U));
  static constexpr uint32_t flags = OORT_OPERATOR_SLOW;

  Node(Config config, oort::Host host) : is_aggregate_(config.is_aggregate) {
    const Limits limits{config.timeout, config.max_memory};
    worker_.run([&] { engine_.reset(new Engine(std::move(config.script), limits, host)); });
    supervise([this] { engine_->load(); });
  }

  void transform(const oort::Transform& batch) {
    supervise([&] {
      batch.each([&](const Value& item, const Value& meta) {
        const Value result = engine_->exec(item, meta, batch.arena());
        if (!result.is_null()) check_shape(item, result);
        return result;
      });
    });
  }

 private:
  void supervise(std::function<void()> job) {
    worker_.run(std::move(job), [this] { engine_->supervise(); });
  }

  void check_shape(const Value& item, const Value& result) const {
    const auto expect = [](bool holds, std::string_view shape, const Value& given) {
      if (holds) return;
      throw oort::Error("exec must return " + std::string(shape) + ", not " +
                        oort::describe(given));
    };
    if (!item.is_array()) return expect(result.is_object(), "an object", result);
    if (is_aggregate_) return expect(result.is_object(), "an object with isAgg", result);
    expect(result.is_array(), "an array without isAgg", result);
    for (const Value& row : result.items()) expect(row.is_object(), "objects in its array", row);
  }

  bool is_aggregate_;
  Worker worker_;
  std::unique_ptr<Engine, std::function<void(Engine*)>> engine_{
      nullptr, [this](Engine* engine) { worker_.run([engine] { delete engine; }); }};
};

}  // namespace
}  // namespace script

OORT_PLUGIN("script", OORT_VERSION,
            oort::graph_node<script::Node>("script", "Passes rows through a JavaScript function"));
