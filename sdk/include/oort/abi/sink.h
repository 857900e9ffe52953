/* Sinks send messages, and say what became of each. The host keeps every message until then, and
 * sends it again if need be: a sink has no queue of failed messages. */
#ifndef OORT_ABI_SINK_H
#define OORT_ABI_SINK_H

#include "oort/abi/loop.h"

#define OORT_SINK_1 "sink/1"
#define OORT_SINK_HOST_1 "sink-host/1"

enum {
  /* It reads `data`, and the host encodes nothing. */
  OORT_SINK_TAKES_ROWS = 1,
  /* It appends payloads to one byte stream, so each comes with its framing, such as a newline. */
  OORT_SINK_APPENDS = 2,
  /* It always answers in the end, so the host sets no deadline. */
  OORT_SINK_PATIENT = 4
};

/* The same at every resend of a message, and never given to another. */
typedef struct oort_message_id {
  uint64_t origin;
  uint64_t sequence;
} oort_message_id;

typedef struct oort_outgoing {
  oort_string payload;
  oort_value data; /* What the payload encodes: a row, or an ARRAY of them. */
  oort_message_id id;
  int64_t created; /* When the rule made it, in ms since 1970. */
  /* NULL, or this message's settings, laid out as for `create`. Only those declared
   * OORT_SETTING_PER_MESSAGE differ from the instance's. */
  const oort_value* settings;
} oort_outgoing;

/* The messages, and all that they point to, are lent until the last of them is answered, or else
 * until `disconnect` returns. */
typedef struct oort_shipment {
  const oort_outgoing* messages;
  size_t count;
  uint64_t ticket; /* Message i has the ticket `ticket + i`. Tickets are never reused. */
  /* With OORT_SINK_APPENDS, what a byte stream that holds these messages begins with, such as a
   * header line. Often empty. */
  oort_string preamble;
} oort_shipment;

/* All calls are [loop]. */
typedef struct oort_sink {
  uint32_t (*flags)(void* instance);
  /* How many messages may be unanswered at once. */
  uint32_t (*window)(void* instance);
  /* Starts to connect, as loop.h describes. */
  void (*connect)(void* instance);
  /* Forget every unanswered message: the host will send them again. */
  void (*disconnect)(void* instance);
  /* Only while the link is up. Answer during the call or later. */
  void (*send)(void* instance, const oort_shipment* shipment);
} oort_sink;

/* After RETRY or BUSY the host disconnects, waits, connects, and sends again in order from the
 * first message that is neither delivered nor rejected. Silence past a deadline is RETRY. */
typedef uint32_t oort_outcome;
enum {
  OORT_DELIVERED = 0, /* As safe as the protocol can make it. */
  OORT_RETRY = 1,     /* It failed, and the message itself may be the cause. */
  OORT_BUSY = 2,      /* It failed as any message would have: overload, bad credentials. */
  OORT_REJECTED = 3   /* It can never be delivered, and becomes a dead letter. */
};

typedef struct oort_answer {
  uint64_t ticket;
  uint64_t count; /* The answer holds for this many tickets in a row. */
  oort_string reason;
  uint32_t wait_milliseconds; /* With OORT_BUSY, a pause that the destination asked for, or 0. */
  oort_outcome outcome;
} oort_answer;

typedef struct oort_sink_host {
  /* [loop] Answers may come in any order. Those to forgotten tickets are ignored. */
  void (*answer)(const oort_host* host, const oort_answer* answer);
} oort_sink_host;

#endif
