/* Writes a program that calls the functions on a finding's trace, for code that no `main` reaches. */
#pragma once

#include "reproduce/catalog.h"

/* The IR knows neither default arguments nor which headers declare what, so a driver is a guess, and there are several.
 */
typedef enum {
    DRIVER_ONE_SOURCE,           /* includes the first function's source file, and passes every argument */
    DRIVER_DEFAULT_CONSTRUCTION, /* gives constructors no arguments */
    DRIVER_ALL_SOURCES,          /* includes the source file of each function on the trace */
    /* This and each later style makes only the last call and one other: a trace may list several allocations. */
    DRIVER_FIRST_PAIR,
} DriverStyle;

enum { DRIVER_STYLE_COUNT = DRIVER_FIRST_PAIR + 6 };

/* The text, for g_free; NULL if this style has nothing to call. `included` gets the CompileCommands of
 * the sources that it includes, by paths that start at the project's root. */
char *driver_write(const Catalog *catalog, const Finding *finding, DriverStyle style, GPtrArray *included);
