#include <algorithm>

#include "engine/link_context.hpp"

namespace oort::engine {

class Connections::Connection final : public LinkContext {
 public:
  Connection(Connections& connections, const oort_shared_type& shared_type,
             std::string_view shared_key)
      : LinkContext(connections, "shared connection"), type(shared_type), key(shared_key) {}
  ~Connection() override {
    if (instance != nullptr) type.close(instance);
  }

  void on_up() override {}
  void on_down(oort_status status, std::string_view reason) override {
    is_sound = false;
    for (LinkContext* user : users) user->on_down(status, reason);
  }

  const oort_shared_type& type;
  std::string key;
  void* instance = nullptr;
  std::vector<LinkContext*> users;
  bool is_sound = true;
};

Connections::Connections(Loop& loop, const host::Surroundings& surroundings)
    : loop_(loop), surroundings_(surroundings), sweep_(loop, [this] { close_unused(); }) {}

Connections::~Connections() = default;

void* Connections::share(LinkContext& user, const oort_shared_type& type, std::string_view key,
                         void* context) {
  auto found = std::ranges::find_if(open_, [&](const Connection& each) {
    return each.is_sound && !each.users.empty() && &each.type == &type && each.key == key;
  });
  if (found == open_.end()) {
    found = open_.emplace(open_.end(), *this, type, key);
    sweep_.soon();  // In case it does not open.
    checked(
        [&](oort_error* error) { return type.open(context, &*found, &found->instance, error); });
    if (!found->is_sound) throw Error::unavailable("the connection failed as it opened");
  }
  found->users.push_back(&user);
  return found->instance;
}

void Connections::unshare(LinkContext& user, void* connection) {
  auto& users = std::ranges::find(open_, connection, &Connection::instance)->users;
  users.erase(std::ranges::find(users, &user));
  if (users.empty()) sweep_.soon();
}

void Connections::close_unused() {
  open_.remove_if([this](Connection& each) {
    if (each.users.empty() && each.is_offloading()) each.when_idle([this] { sweep_.soon(); });
    return each.users.empty() && !each.is_offloading();
  });
}

}  // namespace oort::engine
