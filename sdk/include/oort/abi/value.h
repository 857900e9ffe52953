/* Values: the 16-byte cells that rows are made of. They are immutable, and do not own what they
 * point to. */
#ifndef OORT_ABI_VALUE_H
#define OORT_ABI_VALUE_H

#include "oort/abi/base.h"

typedef uint16_t oort_type;
enum {
  OORT_MISSING = 0, /* A field that is absent. It reads as NULL. Zeroed memory is MISSING. */
  OORT_NULL = 1,
  OORT_BOOL = 2,    /* as.integer is 0 or 1. */
  OORT_INT = 3,     /* as.integer. */
  OORT_UINT = 4,    /* as.large. Only for numbers above INT64_MAX. */
  OORT_FLOAT = 5,   /* as.real. */
  OORT_TIME = 6,    /* as.integer is µs since 1970; (int32_t)size is the UTC offset in seconds. */
  OORT_STRING = 7,  /* `size` bytes of valid UTF-8 at as.bytes. */
  OORT_BYTES = 8,   /* `size` bytes at as.bytes. */
  OORT_ARRAY = 9,   /* `size` values at as.items. */
  OORT_OBJECT = 10, /* `size` members at as.members, in order, with distinct keys. */
  OORT_ERROR = 11   /* Stands in for a value that could not be had. The reason is a STRING's. */
};

enum {
  /* An INT or UINT that no schema, literal or function declared to be an integer. It is exact,
   * but divides as a float does. Codecs set it on numbers from schemaless data. */
  OORT_VALUE_UNDECLARED = 1
};

/* No value nests deeper than this. Codecs refuse messages that do. */
enum { OORT_MAX_NESTING = 128 };

typedef struct oort_value {
  union {
    int64_t integer;
    uint64_t large;
    double real;
    const char* bytes;
    const struct oort_value* items;
    const struct oort_member* members;
  } as;
  uint32_t size;
  oort_type type;
  uint16_t flags;
} oort_value;

typedef struct oort_member {
  oort_string key;
  oort_value value;
} oort_member;

/* One value for each row of a batch: row r has cells[r & mask]. A constant has the mask 0. */
typedef struct oort_column {
  const oort_value* cells;
  uint32_t mask;
} oort_column;

#endif
