/* The host, as one instance sees it. A plugin imports no symbol from the host. */
#ifndef OORT_ABI_HOST_H
#define OORT_ABI_HOST_H

#include "oort/abi/value.h"

typedef uint32_t oort_log_level;
enum { OORT_LOG_DEBUG = 0, OORT_LOG_INFO = 1, OORT_LOG_WARNING = 2, OORT_LOG_ERROR = 3 };

typedef struct oort_host {
  /* [any] The service table of this name, such as OORT_LOOP_1, or NULL if the host does not offer
   * it to this instance. Every call in a service table takes this `host` first. */
  const void* (*service)(const struct oort_host* host, const char* name);

  /* [any] Failures of a link need no logging: the host reports them, without repeats. */
  void (*log)(const struct oort_host* host, oort_log_level level, oort_string text);

  /* [any] A fact about the instance's surroundings, valid as long as `host`, or MISSING:
   *   "node"             STRING  Names this data folder on this machine. MISSING if nothing
   *                              outlasts the process.
   *   "rule"             STRING  The rule that the instance serves, unless rules share it.
   *   "instance"         STRING  Tells it from the node's other instances, across restarts.
   *   "dataFolder"       STRING  MISSING if there is none.
   *   "maxMessageBytes"  INT     The largest message that a source should take in.
   *   "endsWithInput"    BOOL    The process ends once its sources have.
   *   "wanted"           BOOL    Of a source, once any sink has connected: a running rule reads it.
   *   "finished"         BOOL    Of a sink: its rule's input has ended, and all was delivered. */
  oort_value (*property)(const struct oort_host* host, const char* name);
} oort_host;

#endif
