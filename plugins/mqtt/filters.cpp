#include "filters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "broker.hpp"

namespace mqtt {
namespace {

constexpr std::string_view named_group = "$share/";
constexpr std::string_view unnamed_group = "$queue/";  // As EMQX has it.

/// The end of the filter, which topics must match.
const char* pattern_of(const std::string& filter) {
  if (filter.starts_with(unnamed_group)) return filter.c_str() + unnamed_group.size();
  if (!filter.starts_with(named_group)) return filter.c_str();
  const size_t slash = filter.find('/', named_group.size());
  return slash == std::string::npos ? "" : filter.c_str() + slash + 1;
}

void check(const std::string& filter) {
  const auto refuse = [&](std::string_view fault) {
    throw oort::Error(fmt::format("the topic filter {:?} {}", filter, fault));
  };
  if (filter.empty()) refuse("is empty");
  if (!is_mqtt_text(filter)) refuse("is too long or has a control character");
  if (*pattern_of(filter) == '\0') refuse("must look like $share/GROUP/FILTER");
  if (mosquitto_sub_topic_check(filter.c_str()) != MOSQ_ERR_SUCCESS) {
    refuse("is not valid: + must be a whole level, and # the whole last one");
  }
}

}  // namespace

Filters parse_filters(std::string_view list) {
  Filters written;
  boost::split(written, list, boost::is_any_of(","));
  Filters filters;
  for (std::string& filter : written) {
    boost::trim(filter);
    check(filter);
    if (std::ranges::count(filters, filter) == 0) filters.push_back(std::move(filter));
  }
  return filters;
}

bool is_shared(std::string_view filter) {
  return filter.starts_with(named_group) || filter.starts_with(unnamed_group);
}

bool matches_any(const Filters& filters, const char* topic) {
  return std::ranges::any_of(filters, [&](const std::string& filter) {
    bool matches = false;
    mosquitto_topic_matches_sub(pattern_of(filter), topic, &matches);
    return matches;
  });
}

}  // namespace mqtt
