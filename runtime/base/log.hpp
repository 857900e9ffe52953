// The process's log, on standard error.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "oort/abi/host.h"

namespace oort::log {

void set_level(oort_log_level level);

/// From any thread. Control characters are escaped, so that data cannot forge a line.
void write(oort_log_level level, std::string_view text);

/// A line with no time or level, for the person who ran a command.
void print(std::string_view line);

/// Keeps this text on the terminal's last line, below whatever is logged. Empty text erases it.
void set_status_line(std::string_view text);

template <class... Arguments>
void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(OORT_LOG_INFO, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void warning(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(OORT_LOG_WARNING, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(OORT_LOG_ERROR, fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace oort::log
