#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <openssl/evp.h>
#include <zlib.h>

#include <memory>

#include "oort/function.hpp"

namespace oort::hashing {
namespace {

/// OpenSSL's digest of this name, in hexadecimal.
template <const char* name>
class Digest {
 public:
  Digest() {
    if (!algorithm_) throw Error(std::string("OpenSSL does not offer ") + name);
  }

  std::string_view operator()(Bytes data, Arena arena) const {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    if (EVP_Digest(data.data(), data.size(), digest.data(), &size, algorithm_.get(), nullptr) !=
        1) {
      throw Error(std::string("OpenSSL could not compute ") + name);
    }
    return arena.copy(absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), size}));
  }

 private:
  std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm_{EVP_MD_fetch(nullptr, name, nullptr),
                                                             &EVP_MD_free};
};

constexpr char md5[] = "md5";
constexpr char sha1[] = "sha1";
constexpr char sha256[] = "sha256";
constexpr char sha384[] = "sha384";
constexpr char sha512[] = "sha512";

std::string_view checksum(Bytes data, Arena arena) {
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size());
  return arena.copy(absl::StrCat(absl::Hex(sum)));
}

std::vector<Component> functions() {
  return {
      function<Digest<md5>>({md5, "data", "The MD5 digest of text or bytes, in hexadecimal",
                             R"(md5("abc"))", R"("900150983cd24fb0d6963f7d28e17f72")"}),
      function<Digest<sha1>>({sha1, "data", "The SHA-1 digest of text or bytes, in hexadecimal",
                              R"(sha1("abc"))", R"("a9993e364706816aba3e25717850c26c9cd0d89d")"}),
      function<Digest<sha256>>({sha256, "data",
                                "The SHA-256 digest of text or bytes, in hexadecimal",
                                R"(substring(sha256("abc"), 0, 16))", R"("ba7816bf8f01cfea")"}),
      function<Digest<sha384>>({sha384, "data",
                                "The SHA-384 digest of text or bytes, in hexadecimal",
                                R"(substring(sha384("abc"), 0, 16))", R"("cb00753f45a35e8b")"}),
      function<Digest<sha512>>({sha512, "data",
                                "The SHA-512 digest of text or bytes, in hexadecimal",
                                R"(substring(sha512("abc"), 0, 16))", R"("ddaf35a193617aba")"}),
      function<&checksum>({"crc32", "data",
                           "The IEEE CRC-32 of text or bytes, in hexadecimal without leading zeros",
                           R"(crc32("abc"))", R"("352441c2")"}),
  };
}

}  // namespace
}  // namespace oort::hashing

OORT_PLUGIN("hash", OORT_VERSION, oort::hashing::functions());
