#include <simdjson.h>

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <unordered_map>

#include "../json/writer.hpp"
#include "oort/codec.hpp"
#include "oort/text.hpp"

namespace {

using oort::Value;

boost::urls::encoding_opts form_encoding() {
  boost::urls::encoding_opts options;
  options.space_as_plus = true;
  return options;
}

std::string_view unescape(std::string_view text, oort::Arena arena) {
  const auto escaped = boost::urls::make_pct_string_view(text);
  if (!escaped) throw oort::Error("not a valid form: a % is not followed by two hex digits");
  const std::string plain = escaped->decode(form_encoding());
  if (!simdjson::validate_utf8(plain)) throw oort::Error("the text is not UTF-8");
  return arena.copy(plain);
}

std::string escape(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars, form_encoding());
}

bool is_declared_number(std::string_view name, const oort::Rows& rows) {
  return std::ranges::any_of(rows.fields(), [&](const oort_field& field) {
    return (field.declared == OORT_INT || field.declared == OORT_FLOAT) &&
           oort::view(field.name) == name;
  });
}

/// What is no number stays text, for the host to refuse.
Value as_number(std::string_view text) {
  return text.empty() ? Value::null() : oort::parse_number(text).value_or(Value::string(text));
}

/// An HTML form. Values are text unless declared as numbers, and a repeated key stands for an
/// array.
class UrlencodedCodec {
 public:
  explicit UrlencodedCodec(oort::Host host) : lines_(host) {}

  void split(oort::Split& split) { lines_.split(split); }

  static void decode(std::string_view payload, oort::Rows& rows) {
    const oort::Arena arena = rows.arena();
    std::vector<oort::Member> members;
    std::unordered_map<std::string_view, std::vector<Value>> values;
    while (!payload.empty()) {
      const std::string_view pair = payload.substr(0, payload.find('&'));
      payload.remove_prefix(std::min(pair.size() + 1, payload.size()));
      if (pair.empty()) continue;
      const std::string_view name = pair.substr(0, pair.find('='));
      const std::string_view text = pair.substr(std::min(name.size() + 1, pair.size()));
      const auto [entry, is_new] = values.try_emplace(unescape(name, arena));
      if (is_new) members.emplace_back(entry->first, Value());
      const std::string_view plain = unescape(text, arena);
      entry->second.push_back(is_declared_number(entry->first, rows) ? as_number(plain)
                                                                     : Value::string(plain));
    }
    for (oort::Member& member : members) {
      const std::vector<Value>& given = values[member.name()];
      member.value = given.size() == 1 ? given.front() : arena.array(given);
    }
    rows.add(arena.object(members));
  }

  void encode(const Value& item, bool framed, oort::Writer& out) {
    if (!item.is_object()) throw oort::Error("the urlencoded format takes one row: set sendSingle");
    scratch_.reset();
    const std::span<oort::Member> members = scratch_.get().copy(item.members());
    std::ranges::sort(members, {}, &oort::Member::name);
    for (const oort::Member& member : members) {
      const Value content = member.content();
      for (const Value& value : content.is_array() ? content.items() : std::span(&content, 1)) {
        if (out.size() > 0) out.push_back('&');
        out.append(escape(member.name()));
        out.push_back('=');
        out.append(escape(json::plain_text(value, scratch_)));
      }
    }
    if (framed) out.push_back('\n');
  }

 private:
  oort::LineSplitter lines_;
  oort::OwnedArena scratch_;
};

}  // namespace

OORT_PLUGIN("urlencoded", OORT_VERSION,
            oort::codec<UrlencodedCodec>("urlencoded", "An HTML form, as in a=1&b=2"));
