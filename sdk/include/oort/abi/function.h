/* Functions. Each call site in a rule has an instance of its own. */
#ifndef OORT_ABI_FUNCTION_H
#define OORT_ABI_FUNCTION_H

#include "oort/abi/value.h"

#define OORT_FUNCTION_1 "function/1"
#define OORT_AGGREGATE_1 "aggregate/1"

/* With none of the first three, a function is pure: the host may fold, skip or repeat calls. */
enum {
  OORT_FUNCTION_VOLATILE = 1,  /* It may give another result for the same arguments. */
  OORT_FUNCTION_EFFECTFUL = 2, /* It acts on the world or blocks, so it runs off the loop. */
  /* It remembers earlier rows, and sees every row before WHERE does. It takes OVER, and should
   * offer state/1. */
  OORT_FUNCTION_ANALYTIC = 4,
  OORT_FUNCTION_YIELDS_ROWS = 8,    /* Each item of its ARRAY result becomes a row. */
  OORT_FUNCTION_YIELDS_COLUMNS = 16 /* Each member of its OBJECT result becomes a column. */
};

#define OORT_ANY_NUMBER UINT32_MAX

typedef struct oort_signature {
  const char* parameters; /* For people, as in "x[, digits]". */
  const char* example;    /* A call in SQL. */
  const char* input;      /* The rows that the example reads, as a JSON array, or NULL. */
  /* What it gives, as JSON: an array of the results if there are several rows. NULL if it varies.
   */
  const char* result;
  uint32_t min_arguments;
  uint32_t max_arguments; /* Or OORT_ANY_NUMBER. */
  uint32_t flags;
} oort_signature;

/* An argument as the rule has it. */
typedef struct oort_argument {
  oort_value constant; /* MISSING unless it is the same for every row. */
  oort_string name;    /* The name that it would have as a selected column; "*" for the row. */
} oort_argument;

typedef struct oort_call {
  const oort_column* arguments; /* No ERROR among the rows below. */
  size_t argument_count;
  const uint32_t* rows; /* The rows to work on, in order. */
  size_t row_count;
  /* For analytic and aggregate functions: groups[r] is the partition or group of row r. They are
   * numbered from 0, and all are below group_count. */
  const uint32_t* groups;
  uint32_t group_count;
  oort_column when;    /* For analytic functions: unless this is true, state must not change. */
  oort_value* results; /* results[r] takes the value, or ERROR, of row r. */
  oort_arena* arena;   /* Results may point into it, and into the arguments. */
} oort_call;

/* All calls are [any]. */
typedef struct oort_function {
  oort_signature signature;
  /* Called once, first, with an allowed number of arguments. A failure refuses the rule. */
  oort_status (*bind)(void* instance, const oort_argument* arguments, size_t count,
                      oort_error* error);
  void (*evaluate)(void* instance, const oort_call* call);
} oort_function;

/* An instance holds the running values of one window's groups. All calls are [any]. */
typedef struct oort_aggregate {
  oort_signature signature;
  oort_status (*bind)(void* instance, const oort_argument* arguments, size_t count,
                      oort_error* error);
  /* Adds rows to their groups. It copies what it keeps, and `results` is NULL. */
  void (*add)(void* instance, const oort_call* call);
  /* Gives the value, or ERROR, of each group below `group_count`, even one with no rows, in
   * `arena`. Then it forgets them all. */
  void (*finish)(void* instance, uint32_t group_count, oort_value* results, oort_arena* arena);
} oort_aggregate;

#endif
