#include "oort/codec.hpp"

namespace {

/// A payload as it is, in one column.
class BinaryCodec {
 public:
  struct Config {
    std::string file_type;
    std::vector<std::string> declared_columns;
  };
  static constexpr auto settings =
      oort::settings(oort::optional("fileType", &Config::file_type,
                                    "With lines, each line of a file is a message, not all of it"),
                     oort::optional("declaredColumns", &Config::declared_columns,
                                    "Set by the host, from the schema"));

  BinaryCodec(const Config& config, oort::Host host)
      : by_lines_(config.file_type == "lines"),
        limit_(oort::max_message_bytes(host)),
        lines_(host) {
    if (config.declared_columns.size() > 1)
      throw oort::Error("the binary format gives one column, and more are declared");
  }

  void split(oort::Split& split) {
    if (by_lines_) return lines_.split(split);
    if (split.rest().size() > limit_) {
      throw oort::Error("the file is larger than maxMessageBytes (" + std::to_string(limit_) + ")");
    }
    if (!split.at_end() || split.rest().empty()) return;
    split.add(split.rest(), 0);
    split.consume(split.rest().size());
  }

  /// The column is the schema's BYTEA one, or else `self`.
  static void decode(std::string_view payload, oort::Rows& rows) {
    const auto declared = std::ranges::find(rows.fields(), OORT_BYTES, &oort_field::declared);
    const std::string_view name =
        declared != rows.fields().end() ? oort::view(declared->name) : "self";
    rows.add(rows.arena().object({{rows.arena().copy(name), oort::Value::bytes(payload)}}));
  }

  static void encode(const oort::Value& item, bool framed, oort::Writer& out) {
    if (item.is_array()) throw oort::Error("the binary format takes one row: set sendSingle");
    const oort::Value content = item.find("self");
    if (content.type != OORT_BYTES && !content.is_string()) {
      throw oort::Error("the binary format needs bytes or text in the column self, but found " +
                        std::string(content.type_name()));
    }
    out.append(content.text());
    if (framed) out.push_back('\n');
  }

 private:
  bool by_lines_;
  size_t limit_;
  oort::LineSplitter lines_;
};

}  // namespace

OORT_PLUGIN("binary", OORT_VERSION,
            oort::codec<BinaryCodec>("binary", "The payload as it is, in the column self"));
