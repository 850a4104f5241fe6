/* Builds programs with probes in the scratch folder. A database says how to compile but not how to link, so a program
 * is its seeds plus the units that define what those leave undefined. Each unit is compiled once. */
#pragma once

#include "reproduce/catalog.h"
#include "reproduce/compile/plan.h"
#include "reproduce/workshop.h"

typedef struct {
    Workshop *workshop;
    const Catalog *catalog;
    const Plan *plan;
    const char *const *link_flags; /* NULL-terminated */
    unsigned jobs;
    bool wants_clang;
    void (*progress)(unsigned done, unsigned total, const char *path, void *data);
    void *progress_data;
    GHashTable *units; /* CompileCommand -> Unit; made on first use */
} Builder;

typedef struct {
    const char *path;    /* NULL if it could not be built */
    const char *failure; /* why not; or, with a path, what it lacks and would crash on reaching */
    GHashTable *covered; /* the indexes of the findings that have a watched line in it */
} Program;

/* `seeds` are CompileCommands, the one with `main` first. `included` are those whose sources a driver includes,
 * and NULL for any other program. */
Program builder_build(Builder *builder, const GPtrArray *seeds, const GPtrArray *included);
void builder_clear(Builder *builder);
void program_clear(Program *program);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)
