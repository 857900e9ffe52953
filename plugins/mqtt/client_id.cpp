#include "client_id.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <random>

#include "encoding.hpp"

namespace mqtt {
namespace {

constexpr std::string_view prefix = "oort";
constexpr size_t longest_portable_id = 23;
constexpr size_t suffix_digits = 8;

std::mutex entries_mutex;

}  // namespace

std::string instance_name(const oort::Host& host) {
  return fmt::format("{}/{}", host.property("node").text(), host.property("instance").text());
}

std::string stable_client_id(std::string_view seed) {
  return std::string(prefix) + fingerprint(seed, longest_portable_id - prefix.size());
}

std::string random_client_id() {
  std::random_device random;
  return stable_client_id(fmt::format("{} {} {}", random(), random(), random()));
}

std::list<ClientIdClaim::Entry>& ClientIdClaim::entries() {
  static std::list<Entry> all;
  return all;
}

ClientIdClaim::ClientIdClaim(const std::string& broker, std::string id, std::string user) {
  const std::scoped_lock lock(entries_mutex);
  entry_ = entries().insert(entries().end(), {broker, std::move(id), std::move(user)});
}

ClientIdClaim::~ClientIdClaim() {
  const std::scoped_lock lock(entries_mutex);
  entries().erase(entry_);
}

std::string ClientIdClaim::settle(std::string_view before) {
  const std::scoped_lock lock(entries_mutex);
  std::string suffixed = entry_->id + "-" + fingerprint(entry_->user, suffix_digits);
  const Standing outranking = before == entry_->id ? Standing::holds : Standing::wishes;
  const auto is_in_the_way = [&](const Entry& other) {
    return other.broker == entry_->broker && other.id == entry_->id && other.user != entry_->user &&
           other.standing >= outranking;
  };
  if (entry_->standing == Standing::wishes) {
    const bool yields = before == suffixed || std::ranges::any_of(entries(), is_in_the_way);
    entry_->standing = yields ? Standing::yielded : Standing::holds;
  }
  return entry_->standing == Standing::holds ? entry_->id : suffixed;
}

}  // namespace mqtt
