#include "cli/foreground.hpp"

#include <unistd.h>

#include "base/log.hpp"

namespace oort::cli {
namespace {

using namespace std::chrono_literals;

constexpr int interrupted_status = 130;

/// A line on the terminal that is drawn over, and erased at the end.
class ProgressLine {
 public:
  ProgressLine(engine::Loop& loop, const engine::Engine& engine)
      : engine_(engine), task_(loop, [this] { draw(); }) {
    task_.after(500ms);
  }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { log::set_status_line(""); }

 private:
  void draw() {
    engine::Feed::Progress sum;
    engine_.for_each_feed([&](const engine::Feed& feed) {
      if (feed.progress().bytes_in_all == 0) return;
      sum.bytes_read += feed.progress().bytes_read;
      sum.bytes_in_all += feed.progress().bytes_in_all;
      sum.rows += feed.progress().rows;
    });
    constexpr uint64_t megabyte = 1'000'000;
    log::set_status_line(
        sum.bytes_read >= sum.bytes_in_all
            ? ""
            : fmt::format("{}%  {} of {} MB  {} rows", 100 * sum.bytes_read / sum.bytes_in_all,
                          sum.bytes_read / megabyte, sum.bytes_in_all / megabyte, sum.rows));
    task_.after(200ms);
  }

  const engine::Engine& engine_;
  Task task_;
};

}  // namespace

bool report_absent_fields(const engine::Engine& engine) {
  bool seems_right = true;
  engine.for_each_feed([&](const engine::Feed& feed) {
    for (const engine::Feed::Absence& absence : feed.absent_fields()) {
      fmt::print(stderr, "oort: {}{}\n", absence.is_slip ? "" : "warning: ", absence.complaint);
      seems_right = seems_right && !absence.is_slip;
    }
  });
  return seems_right;
}

void run_in_foreground(engine::Loop& loop, engine::Engine& engine, bool shows_progress) {
  loop.on_interrupt([&engine, signals = std::make_shared<int>(0)] {
    if (++*signals > 1) _exit(interrupted_status);
    engine.stop();
  });
  std::optional<ProgressLine> progress;
  if (shows_progress && isatty(STDERR_FILENO) != 0) progress.emplace(loop, engine);
  engine.run();
}

}  // namespace oort::cli
