/* Declared settings. The host parses, checks, documents and masks them from the declaration. */
#ifndef OORT_ABI_SETTING_H
#define OORT_ABI_SETTING_H

#include "oort/abi/value.h"

/* The kind of value that a setting takes, and the type in which the plugin receives it. */
typedef uint32_t oort_setting_type;
enum {
  OORT_SETTING_TEXT = 0,     /* STRING */
  OORT_SETTING_BOOL = 1,     /* BOOL */
  OORT_SETTING_INTEGER = 2,  /* INT, from `minimum` to `maximum` */
  OORT_SETTING_DURATION = 3, /* INT, in ms. Users write ms, or text such as "1m30s". */
  OORT_SETTING_LIST = 4,     /* ARRAY of STRING */
  OORT_SETTING_ANY = 5       /* As the user wrote it */
};

enum {
  OORT_SETTING_REQUIRED = 1,
  OORT_SETTING_SECRET = 2, /* Never shown or logged. */
  /* Part of the address. It tells two sinks of a rule apart when the rule is edited. */
  OORT_SETTING_ADDRESS = 4,
  /* A sink's setting that may differ for each message: see oort_outgoing.settings. The first
   * such setting is the one that `resendDestination` replaces. Its text, or that of an object's
   * members, may be a template; `create` sees the template itself. */
  OORT_SETTING_PER_MESSAGE = 8
};

typedef struct oort_setting {
  const char* name;  /* Users may write it in any case. */
  const char* alias; /* Another name for it, or NULL. */
  const char* description;
  const char* choices; /* The texts allowed, as "a|b|c", or NULL for any. */
  oort_value fallback; /* The default, or MISSING. */
  int64_t minimum;
  int64_t maximum;
  oort_setting_type type;
  uint32_t flags;
} oort_setting;

#endif
