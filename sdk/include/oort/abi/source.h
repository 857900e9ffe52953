/* Sources hand messages to the host, and hear when they are safe to acknowledge. */
#ifndef OORT_ABI_SOURCE_H
#define OORT_ABI_SOURCE_H

#include "oort/abi/codec.h"
#include "oort/abi/loop.h"

#define OORT_SOURCE_1 "source/1"
#define OORT_SOURCE_HOST_1 "source-host/1"

enum {
  /* Messages come whether or not anyone reads, so all rules on a stream share one instance. */
  OORT_SOURCE_LIVE = 1,
  /* It can read again from a saved position, so waiting for a slow sink costs nothing. */
  OORT_SOURCE_REWINDS = 2,
  /* It can be made to wait without losing messages. Implied by OORT_SOURCE_REWINDS. */
  OORT_SOURCE_WAITS = 4
};

/* All calls are [loop]. */
typedef struct oort_source {
  uint32_t (*flags)(void* instance);
  /* Starts to connect, as loop.h describes. `position` is that of the last input which is done,
   * in this process or an earlier one; it is empty at first. Before connecting again, the host
   * waits until every earlier input is done. */
  void (*connect)(void* instance, oort_string position);
  /* No token pushed so far will be reported after this. */
  void (*disconnect)(void* instance);
  /* The host has room again after a `push` that returned false. */
  void (*resume)(void* instance);
  /* Every effect of the inputs up to this token is delivered or on disk: acknowledge them. */
  void (*done)(void* instance, uint64_t token);
  /* In place of `connect`, when the user has stopped all rules on the stream: discards what the
   * peer holds for this source, then reports `end` or `down`. May be NULL. */
  void (*retire)(void* instance, oort_string position);
} oort_source;

/* Messages, and all that they point to, lie in the arena that oort_source_host.arena gave. */
typedef struct oort_input {
  oort_messages messages;
  oort_string origin;   /* Names the file or peer in reports of bad messages. Copied. */
  oort_string position; /* Where to go on after this input, or empty to keep the last. Copied. */
  uint64_t token;
} oort_input;

/* All calls are [loop]. */
typedef struct oort_source_host {
  /* Memory for the next `push`. It is the same arena until then, and the host's afterwards. */
  oort_arena* (*arena)(const oort_host* host);
  /* Takes the input, which may be empty, even if it returns false: then wait for `resume`. Once the
   * link is down or the host is stopping it, input may be discarded, and is never reported done. */
  bool (*push)(const oort_host* host, const oort_input* input);
  /* No more input will come. `done` still follows for what was pushed. */
  void (*end)(const oort_host* host);
  void (*progress)(const oort_host* host, uint64_t bytes_read, uint64_t bytes_in_all);

  /* Decodes later input with a new instance of this codec, or of the stream's if `name` is empty.
   * The OBJECT `settings` lies over the stream's. */
  oort_status (*use_codec)(const oort_host* host, oort_string name, const oort_value* settings,
                           oort_error* error);
  /* Cuts a byte stream into messages with the codec: see oort_codec.split. */
  oort_status (*split)(const oort_host* host, oort_split* split, oort_error* error);
} oort_source_host;

#endif
