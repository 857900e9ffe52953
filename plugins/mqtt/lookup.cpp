#include "lookup.hpp"

#include <netdb.h>

#include <array>

#include "oort/error.hpp"

namespace mqtt {
namespace {

void check(int status) {
  if (status != 0) {
    throw oort::Error::unavailable(std::string("cannot find the host: ") + gai_strerror(status));
  }
}

}  // namespace

/// The C library writes to it until it is finished.
struct Lookup::Request {
  explicit Request(std::string name) : host(std::move(name)) {
    hints.ai_socktype = SOCK_STREAM;
    block.ar_name = host.c_str();
    block.ar_request = &hints;
    gaicb* list = &block;
    check(getaddrinfo_a(GAI_NOWAIT, &list, 1, nullptr));
  }
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request() { freeaddrinfo(block.ar_result); }

  bool finished() { return gai_error(&block) != EAI_INPROGRESS; }

  std::string host;
  addrinfo hints{};
  gaicb block{};
};

Lookup::Lookup(const std::string& host) : request_(std::make_unique<Request>(host)) {}

Lookup::~Lookup() {
  static std::vector<Request*> orphans;  // Not owned: one may still be running when statics end.
  orphans.push_back(request_.release());
  std::erase_if(orphans, [](Request* orphan) {
    const bool finished = orphan->finished();
    if (finished) delete orphan;
    return finished;
  });
}

bool Lookup::finished() const { return request_->finished(); }

std::vector<std::string> Lookup::addresses() const {
  check(gai_error(&request_->block));
  std::vector<std::string> all;
  for (const addrinfo* each = request_->block.ar_result; each != nullptr; each = each->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    check(getnameinfo(each->ai_addr, each->ai_addrlen, text.data(), text.size(), nullptr, 0,
                      NI_NUMERICHOST));
    all.emplace_back(text.data());
  }
  return all;
}

}  // namespace mqtt
