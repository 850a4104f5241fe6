/* Compiles one unit with probes: preprocess, wrap, compile to assembly, add hooks, assemble. */
#pragma once

#include "reproduce/compile/plan.h"
#include "reproduce/workshop.h"

typedef struct {
    const CompileCommand *command;
    const char *compiler;
    const char *stem; /* the path of its intermediate files, without a suffix */

    bool is_attempted;
    char *object;        /* NULL if it did not compile */
    char *failure;       /* why not */
    GHashTable *covered; /* the indexes of the findings that have a watched line in it */
} Unit;

/* The database's compiler if it is installed, else the system's; or Clang, if that is asked for. NULL if there is none.
 */
const char *compiler_for(const CompileCommand *command, bool wants_clang);

/* Safe to call from several threads. */
void unit_compile(Unit *unit, const Plan *plan, const Workshop *workshop);
void unit_free(Unit *unit);
