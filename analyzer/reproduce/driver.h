/* Writes a program that calls the functions on a finding's trace, for code that no `main` reaches. */
#pragma once

#include "reproduce/catalog.h"

/* The IR knows neither default arguments nor which headers declare what, so a driver is a guess, and there are several.
 */
typedef enum {
    DRIVER_ONE_SOURCE,           /* includes the first function's source file, and passes every argument */
    DRIVER_DEFAULT_CONSTRUCTION, /* gives constructors no arguments */
    DRIVER_ALL_SOURCES,          /* includes the source file of each function */
    DRIVER_STYLE_COUNT,
} DriverStyle;

/* The text, for g_free; NULL if the trace starts at nothing that can be called. `included` gets the CompileCommands of
 * the sources that it includes, by paths that start at the project's root. */
char *driver_write(const Catalog *catalog, const Finding *finding, DriverStyle style, GPtrArray *included);
