#include "compression.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

namespace oort::convert {
namespace {

/// How zlib is told which wrapping the data has.
int window_bits(std::string_view algorithm) {
  if (algorithm == "zlib") return MAX_WBITS;
  if (algorithm == "gzip") return MAX_WBITS + 16;
  if (algorithm == "flate") return -MAX_WBITS;
  throw Error("the algorithm must be zlib, gzip, flate or zstd, not " +
              describe(Value::string(algorithm)));
}

class Zlib : public Coder {
 protected:
  /// Whether the stream has ended.
  bool step(int (*code)(z_streamp, int), std::string_view& input, std::span<char>& room) {
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = code(&stream_, Z_FINISH);
    input.remove_prefix(input.size() - stream_.avail_in);
    room = room.last(stream_.avail_out);
    if (status != Z_STREAM_END && status != Z_BUF_ERROR) check(status);
    return status == Z_STREAM_END;
  }

  void check(int status) const {
    if (status != Z_OK) throw Error(stream_.msg != nullptr ? stream_.msg : zError(status));
  }

  z_stream stream_{};
};

class Deflater final : public Zlib {
 public:
  explicit Deflater(int bits) {
    constexpr int usual_memory_level = 8;
    check(deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, bits, usual_memory_level,
                       Z_DEFAULT_STRATEGY));
  }
  ~Deflater() override { deflateEnd(&stream_); }

 private:
  void restart() override { check(deflateReset(&stream_)); }
  bool advance(std::string_view& input, std::span<char>& room) override {
    return step(&deflate, input, room);
  }
};

class Inflater final : public Zlib {
 public:
  explicit Inflater(int bits) { check(inflateInit2(&stream_, bits)); }
  ~Inflater() override { inflateEnd(&stream_); }

 private:
  void restart() override { check(inflateReset(&stream_)); }
  bool advance(std::string_view& input, std::span<char>& room) override {
    if (!step(&inflate, input, room)) return false;
    restart();  // Another stream may follow.
    return input.empty();
  }
};

/// Whether the frame has ended.
bool zstd_step(std::string_view& input, std::span<char>& room, auto code) {
  ZSTD_inBuffer in{input.data(), input.size(), 0};
  ZSTD_outBuffer out{room.data(), room.size(), 0};
  const size_t left = code(&out, &in);
  if (ZSTD_isError(left) != 0) throw Error(ZSTD_getErrorName(left));
  input.remove_prefix(in.pos);
  room = room.subspan(out.pos);
  return left == 0;
}

template <class Context>
using ZstdContext = std::unique_ptr<Context, size_t (*)(Context*)>;

template <class Context>
Context* allocated(Context* context) {
  if (context == nullptr) throw std::bad_alloc();
  return context;
}

class ZstdEncoder final : public Coder {
  void restart() override { ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only); }
  bool advance(std::string_view& input, std::span<char>& room) override {
    return zstd_step(input, room, [&](ZSTD_outBuffer* out, ZSTD_inBuffer* in) {
      return ZSTD_compressStream2(context_.get(), out, in, ZSTD_e_end);
    });
  }

  ZstdContext<ZSTD_CCtx> context_{allocated(ZSTD_createCCtx()), &ZSTD_freeCCtx};
};

class ZstdDecoder final : public Coder {
  void restart() override { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }
  bool advance(std::string_view& input, std::span<char>& room) override {
    const auto decode = [&](ZSTD_outBuffer* out, ZSTD_inBuffer* in) {
      return ZSTD_decompressStream(context_.get(), out, in);
    };
    return zstd_step(input, room, decode) && input.empty();
  }

  ZstdContext<ZSTD_DCtx> context_{allocated(ZSTD_createDCtx()), &ZSTD_freeDCtx};
};

template <class ForZstd, class ForZlib>
std::unique_ptr<Coder> make_coder(std::string_view algorithm) {
  if (algorithm == "zstd") return std::make_unique<ForZstd>();
  return std::make_unique<ForZlib>(window_bits(algorithm));
}

}  // namespace

std::string_view Coder::run(std::string_view input, Arena arena, SizeLimit limit) {
  constexpr size_t step = 4096;
  restart();
  Writer out(arena);
  while (true) {
    std::span<char> room(out.reserve(step), step);
    const bool complete = advance(input, room);
    out.advance_to(room.data());
    limit.check(out.size());
    if (complete) return out.finish();
    if (input.empty() && !room.empty()) throw Error("the compressed data is cut short");
  }
}

Compressor::Compressor(std::string_view algorithm)
    : unique_ptr(make_coder<ZstdEncoder, Deflater>(algorithm)) {}

Decompressor::Decompressor(std::string_view algorithm)
    : unique_ptr(make_coder<ZstdDecoder, Inflater>(algorithm)) {}

}  // namespace oort::convert
