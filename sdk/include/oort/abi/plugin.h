/* What a plugin library exports: one function, which describes its components. */
#ifndef OORT_ABI_PLUGIN_H
#define OORT_ABI_PLUGIN_H

#include "oort/abi/host.h"
#include "oort/abi/setting.h"

/* A table of calls, under a name such as OORT_SINK_1. The host skips names it does not know. */
typedef struct oort_interface {
  const char* name;
  const void* table;
} oort_interface;

/* One source, sink, codec or function. Its first interface says which. */
typedef struct oort_component {
  const char* name;
  const char* aliases; /* Other names, as "a|b", or NULL. */
  const char* description;
  const oort_setting* settings;
  size_t setting_count;
  const oort_interface* interfaces;
  size_t interface_count;

  /* [any], but [loop] for a source or sink. Makes an instance. It checks the settings and does no
   * I/O, since the host also calls it to validate a rule. `settings` has a value for each declared
   * setting, in order; one with no default that the user left out is MISSING. `host` stays valid
   * until destroy returns. */
  oort_status (*create)(const oort_host* host, const oort_value* settings, void** instance,
                        oort_error* error);
  /* On the threads of `create`. A source or sink is disconnected first. */
  void (*destroy)(void* instance);
} oort_component;

/* The first two fields are the same in every ABI major. */
typedef struct oort_plugin {
  uint32_t abi_major;
  uint32_t abi_minor;
  const char* name;
  const char* version;
  const oort_component* components;
  size_t component_count;
} oort_plugin;

#ifdef __cplusplus
extern "C" {
#endif

/* [any] The one symbol that a plugin exports. What it returns lives as long as the library. */
__attribute__((visibility("default"))) const oort_plugin* oort_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif
