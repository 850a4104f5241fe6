/* Lowers a parsed translation unit to the IR.
 *
 * The roots are the definitions that the unit itself lists outside system headers, template instantiations included.
 * Whatever they reach is lowered too, wherever it lives (a precompiled header, a third-party system header), except
 * for the standard library's bodies. The unit of a precompiled header is lowered like any other. */
#pragma once

#include "ir/ir.h"

#include <clang-c/Index.h>

/* Statements and expressions nested deeper than this are refused. Reaching it takes up to LOWER_STACK_SIZE bytes of
 * stack, which the caller must provide. */
enum { LOWER_MAX_DEPTH = 250000, LOWER_STACK_SIZE = 512 << 20 };

typedef struct {
    bool no_exceptions;                              /* compiled with -fno-exceptions */
    const char *(*path_of)(CXFile file, void *data); /* as in IrFile.path */
    /* Optional. Whether another unit of the run is certain to hold this type, this function with its body, or this
     * global with its definition. Such an entity is left out, with all that only it reaches. */
    bool (*is_known)(IrKey key, void *data);
    void *data;
} LowerOptions;

typedef struct {
    IrUnit *unit; /* never NULL; free it with arena_free(unit->arena) */
    /* A project template or generic lambda was handed to the standard library and has members that are not
     * instantiated. If the library's bodies were skipped, a parse that keeps them may instantiate more. */
    bool needs_library_bodies;
    /* NULL, or a sentence on the first function that got no body for a reason other than a parse error. The unit was
     * then not fully analysed. It lives in the unit's arena. */
    const char *refusal;
    /* How many statements and expressions had a form that lowering does not know, and gave an unknown value. */
    uint32_t unknown_forms;
} LowerResult;

/* The translation unit must come from an index made with excludeDeclarationsFromPCH, or it lists no instantiations. */
LowerResult lower_unit(CXTranslationUnit translation_unit, const LowerOptions *options);
