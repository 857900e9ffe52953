#include "tls.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <vector>

#include "encoding.hpp"
#include "oort/error.hpp"

namespace mqtt {
namespace {

using Certificate = Handle<X509, X509_free>;
using Key = Handle<EVP_PKEY, EVP_PKEY_free>;

std::string describe(unsigned long error) {
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "unknown failure";
}

/// Failures here are worth another try, since a file may yet be put right.
void require(bool success, std::string_view action) {
  if (success) return;
  throw oort::Error::unavailable(
      fmt::format("cannot {}: {}", action, describe(ERR_peek_last_error())));
}

/// PEM text that is given as a file or else in base64.
class Pem {
 public:
  Pem(const std::string& path, const std::string& raw, const char* raw_setting)
      : name_(path.empty() ? raw_setting : path) {
    if (path.empty()) {
      decoded_ = oort::within(name_, [&] { return from_base64(raw); });
      input_.reset(BIO_new_mem_buf(decoded_.data(), static_cast<int>(decoded_.size())));
    } else {
      input_.reset(BIO_new_file(path.c_str(), "re"));
    }
    if (!input_) throw oort::Error::from_errno("cannot read " + name_, OORT_UNAVAILABLE);
  }

  /// At least one.
  std::vector<Certificate> certificates() {
    std::vector<Certificate> all;
    while (X509* next = PEM_read_bio_X509(input_.get(), nullptr, no_passphrase, nullptr)) {
      all.emplace_back(next);
    }
    if (all.empty()) throw oort::Error::unavailable(name_ + " holds no PEM certificate");
    return all;
  }

  Key key() {
    Key key(PEM_read_bio_PrivateKey(input_.get(), nullptr, no_passphrase, nullptr));
    if (!key) throw oort::Error::unavailable(name_ + " holds no unencrypted PEM private key");
    return key;
  }

 private:
  /// Keeps OpenSSL from asking at the terminal.
  static int no_passphrase(char* /*out*/, int /*size*/, int /*writing*/, void* /*context*/) {
    return -1;
  }

  std::string name_;
  std::string decoded_;
  Handle<BIO, BIO_free> input_;
};

bool has_roots(const TlsConfig& config) {
  return !config.roots_path.empty() || !config.roots_raw.empty();
}
bool has_identity(const TlsConfig& config) {
  return !config.certificate_path.empty() || !config.certificate_raw.empty();
}

int version_named(std::string_view name) {
  if (name == "tls1.0") return TLS1_VERSION;
  if (name == "tls1.1") return TLS1_1_VERSION;
  return name == "tls1.2" ? TLS1_2_VERSION : TLS1_3_VERSION;
}

void trust(SSL_CTX* context, const TlsConfig& config) {
  if (!has_roots(config)) {
    return require(SSL_CTX_set_default_verify_paths(context) == 1, "load the system's roots");
  }
  for (const auto& root : Pem(config.roots_path, config.roots_raw, "rootCARaw").certificates()) {
    require(X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root.get()) == 1, "trust a root");
  }
}

void expect_host(SSL_CTX* context, const std::string& host, bool is_address) {
  X509_VERIFY_PARAM* checks = SSL_CTX_get0_param(context);
  X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);  // A root need not sign itself.
  require((is_address ? X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str())
                      : X509_VERIFY_PARAM_set1_host(checks, host.data(), host.size())) == 1,
          "verify the host's name");
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
}

void identify(SSL_CTX* context, const TlsConfig& config) {
  const std::vector<Certificate> chain =
      Pem(config.certificate_path, config.certificate_raw, "certificationRaw").certificates();
  const Key key = Pem(config.key_path, config.key_raw, "privateKeyRaw").key();
  require(SSL_CTX_use_cert_and_key(context, chain[0].get(), key.get(), nullptr, 1) == 1,
          "use the client's certificate and key");
  for (const Certificate& issuer : std::span(chain).subspan(1)) {
    require(SSL_CTX_add1_chain_cert(context, issuer.get()) == 1, "use the client's chain");
  }
}

}  // namespace

bool has_certificates(const TlsConfig& config) { return has_roots(config) || has_identity(config); }

void check_tls(const TlsConfig& config) {
  if (has_identity(config) == (config.key_path.empty() && config.key_raw.empty())) {
    throw oort::Error("a client certificate and its private key must be given together");
  }
  oort::within("rootCARaw", [&] { from_base64(config.roots_raw); });
  oort::within("certificationRaw", [&] { from_base64(config.certificate_raw); });
  oort::within("privateKeyRaw", [&] { from_base64(config.key_raw); });
}

Tls::Tls(const TlsConfig& config, const std::string& host, bool host_is_address)
    : context_(SSL_CTX_new(TLS_client_method())), server_name_(host_is_address ? "" : host) {
  require(context_ != nullptr, "set up TLS");
  SSL_CTX_set_min_proto_version(context(), version_named(config.minimum_version));
  SSL_CTX_set_app_data(context(), this);
  SSL_CTX_set_info_callback(context(), observe);
  if (!config.skip_verification) {
    trust(context(), config);
    expect_host(context(), host, host_is_address);
  }
  if (has_identity(config)) identify(context(), config);
}

void Tls::observe(const SSL* session, int stage, int alert) {
  auto& self = *static_cast<Tls*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(session)));
  if (stage == SSL_CB_HANDSHAKE_START) {
    // The one moment between libmosquitto naming the server and that name being sent.
    const char* name = self.server_name_.empty() ? nullptr : self.server_name_.c_str();
    SSL_set_tlsext_host_name(const_cast<SSL*>(session), name);
  }
  if ((stage & SSL_CB_ALERT) == 0 || alert >> 8 != SSL3_AL_FATAL) return;
  const long verdict = SSL_get_verify_result(session);
  if (stage == SSL_CB_READ_ALERT) {
    const int reason = SSL_AD_REASON_OFFSET + (alert & 0xFF);
    self.failure_ = "the broker refused TLS: " + describe(ERR_PACK(ERR_LIB_SSL, 0, reason));
  } else if (verdict != X509_V_OK && SSL_get_verify_mode(session) != SSL_VERIFY_NONE) {
    self.failure_ = fmt::format("the broker's certificate is not trusted: {}",
                                X509_verify_cert_error_string(verdict));
  } else {
    self.failure_ = "TLS failed: " + describe(ERR_peek_last_error());
  }
}

}  // namespace mqtt
