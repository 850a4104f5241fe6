/* Parses a job's source or layer, trying again where a guess or a flag may be at fault. */
#pragma once

#include "frontend/protocol.h"

#include <clang-c/Index.h>

typedef struct {
    CXTranslationUnit unit; /* NULL if there is none; dispose of it */
    Trouble trouble;        /* the first error */
    bool lacks_header;      /* that error is a missing header, and so no layer's doing */
    const char *remark;
} Parse;

/* Strings go to `arena`. A plain parse that fails is tried again with other guesses or fewer flags. */
Parse parse_job(CXIndex index, const Job *job, Arena *arena);
