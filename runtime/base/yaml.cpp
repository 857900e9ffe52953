#include <yaml-cpp/yaml.h>

#include <regex>
#include <set>
#include <vector>

#include "base/document.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "oort/text.hpp"

namespace oort {
namespace {

/// Bounds the work that aliases of aliases can ask for.
constexpr size_t most_values = 5'000'000;

/// Only what JSON would call a number is one, so that 007, +47 and a long serial are not altered.
Value from_plain_scalar(const std::string& text, Arena arena) {
  if (equals_ignoring_case(text, "true")) return Value::boolean(true);
  if (equals_ignoring_case(text, "false")) return Value::boolean(false);
  static const std::regex plain_number(
      R"(-?(0|[1-9][0-9]{0,19})(\.[0-9]{1,40})?([eE][-+]?[0-9]{1,3})?)");
  const auto number = std::regex_match(text, plain_number)
                          ? parse_number(text, OORT_VALUE_UNDECLARED)
                          : std::nullopt;
  const bool is_rounded = number && !number->is_integer() && text.find_first_of(".eE") == text.npos;
  return number && !is_rounded ? *number : arena.string(text);
}

class Converter {
 public:
  Value convert(const YAML::Node& node, int depth) {
    if (depth > OORT_MAX_NESTING || ++values_ > most_values) {
      fail("line {}: the document is too large or too deep", node.Mark().line + 1);
    }
    if (node.IsScalar()) {
      return node.Tag() == "?" ? from_plain_scalar(node.Scalar(), arena_)
                               : arena_.get().string(node.Scalar());
    }
    if (node.IsSequence()) {
      std::vector<Value> items;
      for (const YAML::Node& item : node) items.push_back(convert(item, depth + 1));
      return arena_.get().array(items);
    }
    return node.IsMap() ? convert_map(node, depth) : Value::null();
  }

 private:
  Value convert_map(const YAML::Node& node, int depth) {
    std::vector<Member> members;
    std::vector<Value> merged;
    std::set<std::string_view> seen;
    for (const auto& entry : node) {
      const int line = entry.first.Mark().line + 1;
      if (!entry.first.IsScalar())
        fail("line {}: put quotes around text that starts with {{", line);
      const std::string_view key = arena_.get().copy(std::string_view(entry.first.Scalar()));
      const Value value = convert(entry.second, depth + 1);
      const auto bases = value.is_array() ? value.items() : std::span(&value, 1);
      if (key == "<<" && std::ranges::all_of(bases, &Value::is_object)) {
        merged.insert(merged.end(), bases.begin(), bases.end());
      } else if (seen.insert(key).second) {
        members.emplace_back(key, value);
      } else {
        fail("line {}: {} is given twice", line, key);
      }
    }
    for (const Value& base : merged) {
      for (const Member& member : base.members()) {
        if (seen.insert(member.name()).second) members.push_back(member);
      }
    }
    return arena_.get().object(members);
  }

  OwnedArena arena_;
  size_t values_ = 0;
};

}  // namespace

OwnedValue parse_yaml(std::string_view text) {
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(std::string(text));
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      fail("line {}: a second YAML document begins here; join them into one",
           documents[1].Mark().line + 1);
    }
    return OwnedValue(documents.empty() ? Value::null() : Converter().convert(documents[0], 0));
  } catch (const YAML::Exception& error) {
    const bool has_tab = text.find("\n\t") != text.npos || text.find(" \t") != text.npos;
    const bool has_odd_space = text.find("\u00A0") != text.npos;
    fail("line {}: this is not valid YAML: {}{}", error.mark.line + 1, error.msg,
         has_tab         ? "; indent with spaces, not tabs"
         : has_odd_space ? "; the file has a no-break space (U+00A0)"
                         : "");
  }
}

}  // namespace oort
