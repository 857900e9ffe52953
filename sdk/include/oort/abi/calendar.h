/* A host service: time zones, and times as text, so that all plugins agree with the rules. */
#ifndef OORT_ABI_CALENDAR_H
#define OORT_ABI_CALENDAR_H

#include "oort/abi/host.h"

#define OORT_CALENDAR_1 "calendar/1"

/* All calls are [any]. Patterns are those of TIMESTAMP_FORMAT, such as "yyyy-MM-dd HH:mm". */
typedef struct oort_calendar {
  /* The instant as a TIME in this zone, or in the configured one if `zone` is empty. NULL if there
   * is no such zone. */
  oort_value (*localise)(const oort_host* host, int64_t microseconds, oort_string zone);
  /* A TIME, or NULL. With an empty pattern, it takes a date, a date and a time, or RFC 3339. Text
   * that has no offset is in the configured zone. */
  oort_value (*parse)(const oort_host* host, oort_string text, oort_string pattern);
  /* A STRING in `arena`, from a TIME. */
  oort_value (*format)(const oort_host* host, const oort_value* time, oort_string pattern,
                       oort_arena* arena);
} oort_calendar;

#endif
