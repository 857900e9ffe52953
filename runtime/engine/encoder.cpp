#include "engine/encoder.hpp"

#include "base/fail.hpp"
#include "expr/call.hpp"

namespace oort::engine {

Encoder::Encoder(const host::Context& context, const std::string& format,
                 const std::string& compression, const Properties& properties, bool framed)
    : codec_(context.surroundings().components.require(host::Role::codec, format), context,
             properties),
      calls_(*codec_.component().table<oort_codec>(OORT_CODEC_1)),
      framed_(framed) {
  if (calls_.encode == nullptr) fail("the format {} can only be read", format);
  if (compression.empty()) return;
  // The rule language's own function does it, so that the host need know no algorithm.
  environment_ = std::make_unique<expr::Environment>(context.surroundings(), "", 0);
  plain_ = std::make_shared<expr::Slot>();
  compressed_ = expr::scalar_call(
      {context.surroundings().components.require(host::Role::function, "compress"),
       {plain_, expr::constant(environment_->keep(Value::string(compression)))},
       {"", ""}},
      *environment_);
  OwnedArena scratch;
  Value trial = Value::bytes("trial");
  compress({&trial, 1}, scratch);
  if (trial.is_error()) fail("{}", trial.text());
}

Encoder::Encoded Encoder::encode(std::span<const Value> items, bool are_text, Arena arena) {
  Encoded result{arena.allocate<Value>(items.size()), {}};
  if (are_text) {
    std::ranges::transform(items, result.payloads.begin(), [&](const Value& item) {
      if (!framed_ || item.text().ends_with('\n')) return Value::bytes(item.text());
      Writer line(arena);
      line.append(item.text());
      line.push_back('\n');
      return Value::bytes(line.finish());
    });
  } else {
    oort_encoding encoding{items.data(), items.size(),           framed_,
                           arena.abi(),  result.payloads.data(), {}};
    calls_.encode(codec_.self(), &encoding);
    result.preamble = view(encoding.preamble);
  }
  if (!compressed_) return result;
  compress(result.payloads, arena);
  if (Value preamble = Value::bytes(result.preamble); preamble.size > 0) {
    compress({&preamble, 1}, arena);
    result.preamble = preamble.text();
  }
  return result;
}

void Encoder::compress(std::span<Value> payloads, Arena arena) {
  if (payloads.empty()) return;
  plain_->column = Column::of(payloads.data());
  const Column results = compressed_->evaluate(expr::all_rows(payloads.size(), arena), arena);
  for (uint32_t index = 0; index < payloads.size(); ++index) payloads[index] = results[index];
}

}  // namespace oort::engine
