/* The ground rules of Oort's plugin ABI, and the types that every table uses.
 *
 * Ownership. Whatever is passed to a call is lent until the call returns, unless the call says
 * otherwise. Results are built in an arena that the host supplies.
 *
 * Threads. Calls on one instance never overlap, and the host never calls an instance from inside
 * a call that the instance made. Each call is tagged:
 *   [loop]  on the host's event loop. It must not block.
 *   [any]   on any thread.
 *
 * Growth. A released struct or table never changes. New abilities come as new tables, found by
 * name. No exception may cross the boundary.
 */
#ifndef OORT_ABI_BASE_H
#define OORT_ABI_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A plugin loads when the major matches the host's, and its minor is no higher. */
enum { OORT_ABI_MAJOR = 1, OORT_ABI_MINOR = 0 };

/* Bytes that someone else owns. They need not end in NUL. */
typedef struct oort_string {
  const char* data;
  size_t size;
} oort_string;

/* What the caller should do about a failure. */
typedef uint32_t oort_status;
enum {
  OORT_OK = 0,
  OORT_UNAVAILABLE = 1, /* Try again later. */
  OORT_INVALID = 2      /* Trying again cannot help: tell the user. */
};

/* Where a call that fails says why, as NUL-terminated UTF-8. */
enum { OORT_ERROR_CAPACITY = 512 };
typedef struct oort_error {
  char text[OORT_ERROR_CAPACITY];
} oort_error;

/* Memory that is handed out by advancing `next`, and freed all at once by its owner.
 * OORT_ARENA_PADDING bytes past `end` may be read, for the sake of SIMD parsers. */
enum { OORT_ARENA_PADDING = 64 };
typedef struct oort_arena {
  char* next;
  char* end;
  /* Moves `next` and `end` to a block with at least `size` free bytes, aligned to 16. What was
   * handed out stays valid. It never fails. */
  void (*grow)(struct oort_arena* arena, size_t size);
} oort_arena;

#endif
