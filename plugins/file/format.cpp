#include "format.hpp"

#include <strings.h>

#include <optional>

namespace file {
namespace {

std::string_view skip_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

/// Whether a JSON object or array starts here, rather than a title in brackets or a GUID.
std::optional<bool> opens_json(std::string_view text) {
  if (text.empty()) return {};
  if (text.front() != '{' && text.front() != '[') return false;
  const std::string_view followers = text.front() == '{' ? "\"'}" : "{[]";
  text = skip_space(text.substr(1));
  if (text.empty()) return {};
  return followers.find(text.front()) != std::string_view::npos;
}

/// The second line counts too, since the first may be a comment or the stump of a rotated log.
std::optional<bool> is_json(std::string_view start, bool at_end) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr size_t enough = size_t{64} * 1024;
  at_end |= start.size() >= enough;
  start = start.substr(0, enough);
  if (start.starts_with(byte_order_mark)) start.remove_prefix(byte_order_mark.size());

  const std::string_view first = skip_space(start);
  if (first.starts_with('{') || opens_json(first) == true) return true;
  const std::string_view second =
      skip_space(first.substr(std::min(first.find('\n'), first.size())));
  const std::optional<bool> verdict = opens_json(second);
  if (!verdict && !at_end) return {};
  const bool bracketed_title =
      first.size() > 1 && std::isalpha(static_cast<uint8_t>(first[1])) != 0;
  return verdict == true || first.empty() || (first.starts_with('[') && !bracketed_title);
}

}  // namespace

bool is_any_of(const std::string& format, std::initializer_list<const char*> names) {
  return std::ranges::any_of(
      names, [&](const char* name) { return ::strcasecmp(format.c_str(), name) == 0; });
}

bool Format::choose_codec(std::string_view start, bool at_end, oort::SourceHost host) const {
  bool expects_header = is_any_of(name, {"csv"});
  if (file_type.empty() && name.empty()) {
    const std::optional<bool> json = is_json(start, at_end);
    if (!json) return false;
    expects_header = !*json;
  }
  std::vector<oort::Member> settings;
  if (expects_header) settings.emplace_back("expectHeader", oort::Value::boolean(true));
  if (file_type == "csv") settings.emplace_back("columnPrefix", oort::Value::string("cols"));
  host.use_codec(settings.empty() ? "" : "delimited", oort::Value::object(settings));
  return true;
}

}  // namespace file
