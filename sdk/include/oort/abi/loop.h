/* Host services for sources and sinks: the event loop, the state of the link, and connections
 * that several instances share.
 *
 * The host owns retries. It calls `connect`; the instance reports `up` or `down`; after `down` the
 * host calls `disconnect`, waits, and calls `connect` again. An attempt that reports nothing is
 * given up after a deadline.
 */
#ifndef OORT_ABI_LOOP_H
#define OORT_ABI_LOOP_H

#include "oort/abi/host.h"

#define OORT_LOOP_1 "loop/1"

enum { OORT_READABLE = 1, OORT_WRITABLE = 2 };

/* A callback that the loop can run. A timer passes 0 for `ready`. */
typedef struct oort_event oort_event;
typedef void (*oort_callback)(void* context, uint32_t ready);

/* Makes and ends a shared connection. Its `host` is its own, and outlives any one user. */
typedef struct oort_shared_type {
  oort_status (*open)(void* context, const oort_host* host, void** connection, oort_error* error);
  void (*close)(void* connection);
} oort_shared_type;

/* All calls are [loop], and so are all callbacks but `work`. */
typedef struct oort_loop {
  oort_event* (*event_create)(const oort_host* host, oort_callback callback, void* context);
  /* The callback will not run after this, which it may call itself. */
  void (*event_destroy)(oort_event* event);
  /* Runs the callback once, after the delay, in place of an earlier `schedule`. With 0 it runs as
   * soon as the work at hand is over; with a negative delay, never. */
  void (*event_schedule)(oort_event* event, int64_t delay_microseconds);
  /* Runs the callback whenever the descriptor is ready for one of `interest`, in place of an
   * earlier `watch`. A regular file cannot be watched. Before closing the descriptor, destroy the
   * event or watch -1. */
  void (*event_watch)(oort_event* event, int descriptor, uint32_t interest);

  /* Runs `work` on a thread where it may block, and then `done` on the loop. The host does not
   * disconnect or destroy the instance in between, and sets no deadline. `disconnect` may use it
   * to close gracefully. */
  void (*offload)(const oort_host* host, void (*work)(void* context), void (*done)(void* context),
                  void* context);

  void (*up)(const oort_host* host);
  /* With OORT_INVALID, the rules of a source stop. A sink is always tried again. On the host of a
   * shared connection, it takes down every user, and the next `share` opens a new connection. */
  void (*down)(const oort_host* host, oort_status status, oort_string reason);

  /* Finds the connection of this type and key, or opens it. It closes with its last user. */
  oort_status (*share)(const oort_host* host, const oort_shared_type* type, oort_string key,
                       void* context, void** connection, oort_error* error);
  void (*unshare)(const oort_host* host, void* connection);
} oort_loop;

#endif
