#include "config.hpp"
#include "decoder.hpp"
#include "encoder.hpp"
#include "oort/codec.hpp"
#include "splitter.hpp"

namespace {

class DelimitedCodec {
 public:
  using Config = delimited::Config;
  static constexpr auto settings = delimited::settings;

  DelimitedCodec(Config config, oort::Host host)
      : config_(checked(std::move(config))),
        splitter_(config_, oort::max_message_bytes(host)),
        decoder_(config_),
        encoder_(config_) {}

  void split(oort::Split& split) { splitter_.split(split); }

  void begin_decoding(const oort::Rows& rows) { decoder_.begin_batch(rows); }
  void decode(std::string_view payload, oort::Rows& rows) { decoder_.decode(payload, rows); }

  void encode(const oort::Value& item, bool framed, oort::Writer& out) {
    encoder_.encode(item, framed, out);
  }
  [[nodiscard]] std::string_view preamble() const { return encoder_.preamble(); }

 private:
  static Config checked(Config config) {
    if (config.delimiter == "\\t") config.delimiter = "\t";  // As it arrives from a shell.
    if (config.delimiter.find_first_of("\"\r\n") != std::string::npos) {
      throw oort::Error("the delimiter cannot hold a quote or a line break");
    }
    return config;
  }

  Config config_;
  delimited::Splitter splitter_;
  delimited::Decoder decoder_;
  delimited::Encoder encoder_;
};

}  // namespace

OORT_PLUGIN("delimited", OORT_VERSION,
            oort::codec<DelimitedCodec>("delimited", "CSV and its like").also("csv"));
