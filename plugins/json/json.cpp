#include "decoder.hpp"
#include "oort/codec.hpp"
#include "splitter.hpp"
#include "writer.hpp"

namespace {

class JsonCodec {
 public:
  explicit JsonCodec(oort::Host host) : splitter_(oort::max_message_bytes(host)) {}

  void split(oort::Split& split) { splitter_.split(split); }

  void begin_decoding(const oort::Rows& rows) { decoder_.begin_batch(rows); }
  void decode(std::string_view payload, oort::Rows& rows) { decoder_.decode(payload, rows); }

  void begin_encoding() { writer_.forget(); }
  void encode(const oort::Value& item, bool framed, oort::Writer& out) {
    writer_.write(item, out);
    if (framed) out.push_back('\n');
  }

 private:
  json::Splitter splitter_;
  json::Decoder decoder_;
  json::Writer writer_;
};

}  // namespace

OORT_PLUGIN("json", OORT_VERSION,
            oort::codec<JsonCodec>("json", "A JSON object, or an array of them"));
