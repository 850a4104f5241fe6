/* What the project defines and where, from the IR: enough to choose the units of a program and to write a driver. */
#pragma once

#include "analysis.h"

typedef struct {
    const IrFunction *function;
    const char *path;              /* as in Location.path */
    const CompileCommand *command; /* of a unit that holds the definition, or NULL */
    bool is_repeated;              /* other units hold it too */
} Definition;

static inline bool definition_is(const Definition *definition, uint32_t function_flags) {
    return definition->function->flags & function_flags;
}

typedef struct {
    Arena *arena;
    const AnalysisResult *result;
    GHashTable *commands;  /* resolved path -> CompileCommand */
    GHashTable *types;     /* IrKey -> IrType, complete if any unit has it so */
    GHashTable *functions; /* IrKey -> Definition */
    /* These give GPtrArrays. */
    GHashTable *named;     /* plain name -> Definitions */
    GHashTable *callers;   /* IrKey -> the Definitions that call it directly */
    GHashTable *providers; /* plain name of a function, variable or class -> the commands that may define its symbols */
    GPtrArray *mains;      /* of CompileCommand */
} Catalog;

Catalog *catalog_new(const AnalysisResult *result, const IrUnit *const *units, unsigned unit_count);
void catalog_free(Catalog *catalog);

const IrType *catalog_type(const Catalog *catalog, IrKey key);
/* The function that a location lies in, or NULL. */
const Definition *catalog_enclosing(const Catalog *catalog, const Location *location);
/* The command that compiles a path as its source file, or NULL. */
const CompileCommand *catalog_command(const Catalog *catalog, const char *directory, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)
