/* Operators: graph nodes that a plugin provides. The node's props are the settings. */
#ifndef OORT_ABI_OPERATOR_H
#define OORT_ABI_OPERATOR_H

#include "oort/abi/value.h"

#define OORT_OPERATOR_1 "operator/1"

enum {
  /* It may block or run for long, so it runs off the loop. */
  OORT_OPERATOR_SLOW = 1
};

typedef struct oort_transform {
  /* Each item is a row, as an OBJECT; or a window, as an ARRAY of rows. */
  const oort_value* items;
  const oort_value* metas; /* For each item, its source's metadata, or MISSING. */
  size_t count;
  /* Out, for each item: an OBJECT, an ARRAY of them, NULL to drop it, or an ERROR. */
  oort_value* results;
  oort_arena* arena; /* Results may point into it, and into the items. */
} oort_transform;

/* All calls are [any]. */
typedef struct oort_operator {
  uint32_t flags;
  void (*transform)(void* instance, const oort_transform* transform);
} oort_operator;

#endif
