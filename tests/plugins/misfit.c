/* Libraries that the host must turn down, each built from this file with one macro set. With none,
 * it is a sound plugin on the bare C ABI. */
#include <stdlib.h>

#include "oort/abi/function.h"
#include "oort/abi/plugin.h"

static oort_status create(const oort_host* host, const oort_value* settings, void** instance,
                          oort_error* error) {
  (void)host, (void)settings, (void)error;
  *instance = NULL;
  return OORT_OK;
}

static void destroy(void* instance) { (void)instance; }

static oort_status bind(void* instance, const oort_argument* arguments, size_t count,
                        oort_error* error) {
  (void)instance, (void)arguments, (void)count, (void)error;
  return OORT_OK;
}

static void evaluate(void* instance, const oort_call* call) {
  (void)instance;
  const oort_column column = call->arguments[0];
  for (size_t index = 0; index < call->row_count; ++index) {
    const uint32_t row = call->rows[index];
    const oort_value given = column.cells[row & column.mask];
    call->results[row] = (oort_value){.as.integer = 2 * given.as.integer,
                                      .type = given.type == OORT_INT ? OORT_INT : OORT_NULL};
  }
}

static const oort_function twice = {{"x", NULL, NULL, NULL, 1, 1, 0}, bind, evaluate};
static const oort_interface interfaces[] = {{OORT_FUNCTION_1, &twice}, {"from-the-future/1", NULL}};
static const oort_component components[] = {
    {"twice", NULL, "Doubles an integer", NULL, 0, interfaces, 2, create, destroy}};

#ifdef WITHOUT_ENTRY
#define oort_plugin_entry something_else
#endif

const oort_plugin* oort_plugin_entry(void) {
  static oort_plugin plugin = {OORT_ABI_MAJOR, OORT_ABI_MINOR, "plain_c", "1", components, 1};
#if defined(OTHER_MAJOR)
  plugin.abi_major = OORT_ABI_MAJOR + 1;
#elif defined(LATER_MINOR)
  plugin.abi_minor = OORT_ABI_MINOR + 1;
#elif defined(CRASHES)
  abort();
#endif
  return &plugin;
}
