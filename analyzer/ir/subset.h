/* The part of a unit that some of its files account for. The unit of a precompiled header serves many sources, each of
 * which includes only some of its headers. */
#pragma once

#include "ir/ir.h"

/* Finds a unit's entities by key. */
typedef struct IrIndex IrIndex;

IrIndex *ir_index_new(const IrUnit *unit);
void ir_index_free(IrIndex *index);
/* Each gives NULL if the unit has no such entity of that kind. */
const IrType *ir_index_type(const IrIndex *index, IrKey key);
const IrFunction *ir_index_function(const IrIndex *index, IrKey key);
const IrGlobal *ir_index_global(const IrIndex *index, IrKey key);

typedef struct {
    const bool *seen_files; /* by index into IrUnit.files */
    const IrKey *keys;      /* what other units rely on */
    size_t key_count;
    bool with_members; /* a class template's instantiated members go with their class, even if nothing calls them */
} IrSelection;

/* What is written in the seen files, the keys, and all that these reach. Whatever is reached in another file is reduced
 * to a declaration. The result points into the unit and into `arena`. */
const IrUnit *ir_subset(const IrIndex *index, const IrSelection *selection, Arena *arena);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrIndex, ir_index_free)
