/* One call of libclang's parser for a job: its arguments, options and files in memory. */
#pragma once

#include "frontend/protocol.h"

#include <clang-c/Index.h>

enum {
    /* Where Clang finds the layers. One layer records the path of the other, so these are the same in every worker. */
    FIRST_LAYER_DESCRIPTOR = 100,
    LINES_PER_LAYER_HEADER = 3, /* in the text of a layer, for each of Job.headers */
};

/* What a further attempt does differently. */
typedef struct {
    bool drops_machine, drops_standard, drops_target, swaps_language, lifts_all_warnings;
    const char *standard;
} Attempt;

/* NULL if Clang refuses the arguments. Strings go to `arena`. */
CXTranslationUnit invocation_run(CXIndex index, const Job *job, Attempt attempt, Arena *arena);
char **invocation_arguments(const Job *job, Attempt attempt, Arena *arena);
