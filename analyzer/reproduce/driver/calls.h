/* Chooses what a driver calls to take a finding's trace. Each list holds Definitions. */
#pragma once

#include "reproduce/catalog.h"

/* The functions that the trace passes through, in its order. */
GPtrArray *driver_traced_functions(const Catalog *catalog, const Finding *finding);
/* The outermost of those, or the public functions that lead to them. */
GPtrArray *driver_calls(const Catalog *catalog, const Finding *finding, GPtrArray *traced);

void add_once(GPtrArray *list, const void *item);
