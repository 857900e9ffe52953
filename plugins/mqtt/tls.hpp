#pragma once

#include <openssl/ssl.h>

#include <string>
#include <utility>

#include "handle.hpp"
#include "settings.hpp"

namespace mqtt {

bool has_certificates(const TlsConfig& config);

/// Throws for what is wrong with the settings themselves. It reads no file.
void check_tls(const TlsConfig& config);

/// How to speak TLS to one host. libmosquitto's own set-up takes only files, and would check the
/// certificate against the numeric address that it is given to keep it from blocking.
class Tls {
 public:
  /// Reads files, and so may block.
  Tls(const TlsConfig& config, const std::string& host, bool host_is_address);
  Tls(const Tls&) = delete;
  Tls& operator=(const Tls&) = delete;
  ~Tls() = default;

  /// Must not be used after this object is gone.
  [[nodiscard]] SSL_CTX* context() const { return context_.get(); }

  /// Why TLS failed since the last call, or nothing if it did not.
  std::string take_failure() { return std::exchange(failure_, {}); }

 private:
  static void observe(const SSL* session, int stage, int alert);

  Handle<SSL_CTX, SSL_CTX_free> context_;
  std::string server_name_;
  std::string failure_;
};

}  // namespace mqtt
