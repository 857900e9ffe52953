#include "engine/link_context.hpp"

struct oort_event {
  oort_event(oort::engine::Loop& owner, oort_callback on_event, void* argument)
      : loop(owner),
        callback(on_event),
        context(argument),
        timer(owner, [this] { callback(context, 0); }) {}

  void schedule(int64_t microseconds) {
    timer.cancel();
    if (microseconds == 0) timer.soon();
    if (microseconds > 0) timer.after(std::chrono::microseconds(microseconds));
  }

  void watch(int descriptor, uint32_t interest) {
    // A descriptor that stayed registered would still wake the loop at each packet.
    if (interest == 0) descriptor = -1;
    if (std::exchange(watched, descriptor) != descriptor) watcher.reset();
    if (descriptor < 0) return;
    if (!watcher) {
      watcher.emplace(loop, descriptor,
                      [run = callback, with = context](uint32_t ready) { run(with, ready); });
    }
    watcher->set_interest(interest);
  }

  oort::engine::Loop& loop;
  oort_callback callback;
  void* context;
  oort::Task timer;
  int watched = -1;
  std::optional<oort::engine::Loop::Watch> watcher;
};

namespace oort::engine {

const oort_loop LinkContext::table{
    .event_create =
        [](const oort_host* host, oort_callback callback, void* context) {
          return new oort_event(of<LinkContext>(host).connections_.loop(), callback, context);
        },
    .event_destroy = [](oort_event* event) { delete event; },
    .event_schedule = [](oort_event* event,
                         int64_t microseconds) { event->schedule(microseconds); },
    .event_watch = [](oort_event* event, int descriptor,
                      uint32_t interest) { event->watch(descriptor, interest); },
    .offload = [](const oort_host* host, void (*work)(void*), void (*done)(void*),
                  void* context) { of<LinkContext>(host).offload(work, done, context); },
    .up = [](const oort_host* host) { of<LinkContext>(host).on_up(); },
    .down = [](const oort_host* host, oort_status status,
               oort_string reason) { of<LinkContext>(host).on_down(status, view(reason)); },
    .share =
        [](const oort_host* host, const oort_shared_type* type, oort_string key, void* context,
           void** connection, oort_error* error) {
          auto& user = of<LinkContext>(host);
          return guard(error, [&] {
            *connection = user.connections_.share(user, *type, view(key), context);
          });
        },
    .unshare =
        [](const oort_host* host, void* connection) {
          auto& user = of<LinkContext>(host);
          user.connections_.unshare(user, connection);
        }};

LinkContext::LinkContext(Connections& connections, std::string label)
    : Context(connections.surroundings(), std::move(label)), connections_(connections) {}

const void* LinkContext::find_service(std::string_view name) const {
  return name == OORT_LOOP_1 ? &table : Context::find_service(name);
}

void LinkContext::offload(void (*work)(void*), void (*done)(void*), void* context) {
  ++offloaded_;
  connections_.loop().offload([=] { work(context); },
                              [=, this] {
                                done(context);
                                if (--offloaded_ == 0 && on_idle_)
                                  std::exchange(on_idle_, nullptr)();
                              });
}

void LinkContext::when_idle(std::function<void()> callback) {
  if (!is_offloading()) return callback();
  on_idle_ = std::move(callback);
}

}  // namespace oort::engine
