/* State that outlives an instance, for checkpoints and for updates of the plugin. */
#ifndef OORT_ABI_STATE_H
#define OORT_ABI_STATE_H

#include "oort/abi/base.h"

#define OORT_STATE_1 "state/1"

/* All calls are [any], between batches. */
typedef struct oort_state {
  uint32_t version; /* Of the bytes that `save` gives. */
  oort_string (*save)(void* instance, oort_arena* arena);
  /* On an instance that has seen no rows. The bytes may be of an earlier or later version. */
  oort_status (*restore)(void* instance, uint32_t version, oort_string bytes, oort_error* error);
} oort_state;

#endif
