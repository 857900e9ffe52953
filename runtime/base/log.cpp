#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "base/text.hpp"

namespace oort::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("oort", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
    return made;
  }();
  return instance;
}

spdlog::level::level_enum to_spdlog(oort_log_level level) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err};
  return levels[std::min<size_t>(level, levels.size() - 1)];
}

std::atomic<bool> shows_status = false;

void erase_status() {
  if (shows_status.exchange(false)) fmt::print(stderr, "\r\x1b[K");
}

}  // namespace

void set_level(oort_log_level level) { logger().set_level(to_spdlog(level)); }

void write(oort_log_level level, std::string_view text) {
  if (!logger().should_log(to_spdlog(level))) return;
  erase_status();
  logger().log(to_spdlog(level), printable(text));
}

void print(std::string_view line) {
  erase_status();
  fmt::print(stderr, "{}\n", line);
}

void set_status_line(std::string_view text) {
  erase_status();
  shows_status = !text.empty();
  fmt::print(stderr, "{}", text);
}

}  // namespace oort::log
