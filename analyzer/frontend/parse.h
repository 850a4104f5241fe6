/* Has libclang parse a job's source or layer, and reads its errors. */
#pragma once

#include "frontend/protocol.h"

#include <clang-c/Index.h>

/* Where Clang finds the layers. One layer records the path of the other, so these are the same in every worker. */
enum { FIRST_LAYER_DESCRIPTOR = 100 };

typedef struct {
    CXTranslationUnit unit; /* NULL if there is none; dispose of it */
    Trouble trouble;        /* the first error */
    bool lacks_header;      /* that error is a missing header, and so no layer's doing */
    const char *remark;
} Parse;

/* Strings go to `arena`. A plain parse that fails is tried again with other guesses or fewer flags. */
Parse parse_job(CXIndex index, const Job *job, Arena *arena);

/* The text of a layer has this many lines for each of Job.headers. */
enum { LINES_PER_LAYER_HEADER = 3 };

/* Visits the place of each error in the code; complaints about flags do not count. */
void parse_visit_errors(CXTranslationUnit unit,
                        void (*visit)(CXDiagnostic error, CXFile file, unsigned line, void *data), void *data);

/* Disposes of the string. */
char *parse_take_string(Arena *arena, CXString string);
