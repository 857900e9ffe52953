#pragma once

#include <string>
#include <vector>

namespace mqtt {

using Filters = std::vector<std::string>;

/// The distinct topic filters in a list with commas. Throws if one is not valid.
Filters parse_filters(std::string_view list);

/// Whether the broker deals the filter's messages out among a group of subscribers.
bool is_shared(std::string_view filter);

bool matches_any(const Filters& filters, const char* topic);

}  // namespace mqtt
