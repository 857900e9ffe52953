#include "encoding.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

#include "handle.hpp"
#include "oort/error.hpp"

namespace mqtt {

std::string from_base64(std::string_view text) {
  const Handle<EVP_ENCODE_CTX, EVP_ENCODE_CTX_free> decoder(EVP_ENCODE_CTX_new());
  std::string bytes(text.size(), '\0');
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  const auto* in = reinterpret_cast<const unsigned char*>(text.data());
  int most = 0;
  int rest = 0;
  EVP_DecodeInit(decoder.get());
  // OpenSSL takes a dash for the end of the data, which would let PEM pass as nothing at all.
  if (text.find('-') != std::string_view::npos ||
      EVP_DecodeUpdate(decoder.get(), out, &most, in, static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(decoder.get(), out + most, &rest) < 0) {
    throw oort::Error("it is not base64");
  }
  bytes.resize(most + rest);
  return bytes;
}

std::string fingerprint(std::string_view text, size_t digits) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, "")).substr(0, digits);
}

}  // namespace mqtt
