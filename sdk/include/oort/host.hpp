// What the host offers to every component.
#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "oort/abi/calendar.h"
#include "oort/abi/host.h"
#include "oort/arena.hpp"
#include "oort/error.hpp"

namespace oort {

/// A handle, valid for the life of the instance that it was given to. Keep it by value.
class Host {
 public:
  explicit Host(const oort_host* host) : host_(host) {}

  void log(oort_log_level level, std::string_view text) const {
    host_->log(host_, level, lend(text));
  }

  /// abi/host.h lists the names.
  [[nodiscard]] Value property(const char* name) const { return host_->property(host_, name); }

  template <class Table>
  [[nodiscard]] const Table& service(const char* name) const {
    const void* table = host_->service(host_, name);
    if (table == nullptr) throw Error(std::string("the host does not offer ") + name);
    return *static_cast<const Table*>(table);
  }

  [[nodiscard]] const oort_host* abi() const { return host_; }

 private:
  const oort_host* host_;
};

/// Time zones, and times as text: see abi/calendar.h.
class Calendar {
 public:
  explicit Calendar(Host host)
      : host_(host.abi()), table_(&host.service<oort_calendar>(OORT_CALENDAR_1)) {}

  [[nodiscard]] Value localise(int64_t microseconds, std::string_view zone = {}) const {
    return table_->localise(host_, microseconds, lend(zone));
  }
  [[nodiscard]] Value parse(std::string_view text, std::string_view pattern = {}) const {
    return table_->parse(host_, lend(text), lend(pattern));
  }
  [[nodiscard]] Value format(const Value& time, std::string_view pattern, Arena arena) const {
    return table_->format(host_, &time, lend(pattern), arena.abi());
  }

  /// A time, epoch ms or text as a TIME. NULL if it is none of these, or past the year 9999.
  [[nodiscard]] Value to_time(const Value& value, std::string_view pattern = {}) const {
    constexpr double last_millisecond = 253402300799999;
    if (value.is_time()) return value;
    if (value.is_string()) return parse(value.text(), pattern);
    if (!value.is_number() || !(std::abs(value.number()) <= last_millisecond)) return Value::null();
    return localise(static_cast<int64_t>(value.number()) * 1000);
  }

 private:
  const oort_host* host_;
  const oort_calendar* table_;
};

}  // namespace oort
