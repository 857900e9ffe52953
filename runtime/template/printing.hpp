// Values as templates show them: as Go does, but with numbers in plain decimal.
#pragma once

#include <span>
#include <string>

#include "base/time_zone.hpp"

namespace oort::templates {

std::span<const Member> sorted_members(const Value& object, Arena arena);

/// Go's %v.
void print(std::string& out, const Value& value, Arena arena);
std::string printed(const Value& value, Arena arena);

/// With keys in order.
std::string sorted_json(const Value& value, Arena arena);

/// Go's Sprintf. A whole number serves for %d and %f alike.
std::string formatted(std::string_view format, std::span<const Value> arguments, Arena arena);

/// By a layout in Go's manner, such as "2006-01-02 15:04:05".
std::string_view formatted_time(std::string_view layout, const Value& time, const TimeZone& zone,
                                Arena arena);

}  // namespace oort::templates
