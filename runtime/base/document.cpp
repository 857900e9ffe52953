#include "base/document.hpp"

#include <absl/strings/str_replace.h>

#include <fstream>
#include <sstream>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace oort {

std::string read_file(const std::filesystem::path& file) {
  const std::ifstream input(file, std::ios::binary);
  if (!input) throw Error::from_errno("cannot read " + file.string(), OORT_INVALID);
  if (is_directory(file)) fail("cannot read {}: it is a folder", file.string());
  std::ostringstream content;
  content << input.rdbuf();
  return std::move(content).str();
}

OwnedValue read_document(const std::filesystem::path& file) {
  const std::string text = absl::StrReplaceAll(read_file(file), {{"\r\n", "\n"}, {"\r", "\n"}});
  return within(file.string(), [&] {
    if (!is_utf8(text)) fail("the file is not UTF-8; save it with that encoding");
    return lower_case(file.extension().string()) == ".json"
               ? parse_json(text, JsonStyle::as_people_type)
               : parse_yaml(text);
  });
}

Properties::Properties(const Value& object) {
  if (object.is_null()) return;
  if (!object.is_object())
    fail("expected names with values, not {}; in YAML, check the indentation", object.type_name());
  object_.assign(object);
}

Value Properties::find(std::string_view name) const {
  for (const Member& member : object_->members()) {
    if (equals_ignoring_case(member.name(), name) && !member.content().is_null()) {
      return member.value;
    }
  }
  return {};
}

std::string Properties::text(std::string_view name, std::string_view fallback) const {
  const Value value = find(name);
  if (value.is_missing()) return std::string(fallback);
  if (!value.is_string()) fail("{} must be text, not {}", name, value.type_name());
  return std::string(value.text());
}

Properties Properties::over(const Properties& base) const {
  std::vector<Member> members;
  for (const Member& member : base.object().members()) {
    if (find(member.name()).is_missing()) members.push_back(member);
  }
  for (const Member& member : object().members()) {
    if (!member.content().is_null()) members.push_back(member);
  }
  return Properties(Value::object(members));
}

Properties Properties::with(std::string_view name, const Value& value) const {
  const Member member(name, value);
  return Properties(Value::object({&member, 1})).over(*this);
}

}  // namespace oort
