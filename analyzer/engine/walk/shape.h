/* What the walk needs to know of a body's graph before it starts: merges, loops, and how far each branch guards. */
#pragma once

#include "ir/ir.h"

typedef struct {
    uint32_t predecessors;
    uint32_t loop_end;     /* of a loop's first block: its last one; else 0 */
    uint32_t loop;         /* the first block of the innermost loop around it, or 0 */
    uint32_t outer_loop;   /* of a loop's first block: the loop around that loop, or 0 */
    uint32_t follows_loop; /* the loop whose test leads here, or 0 */
    uint32_t closes_at;    /* where its paths meet again, not counting those that halt or throw */
    bool is_doomed;        /* cannot return */
    bool is_loop_test;

} BlockShape;

const BlockShape *shape_of(const IrBody *body, Arena *arena);
/* Per slot, the last block that can use it. */
uint32_t *shape_slot_ends(const IrBody *body, const BlockShape *shapes, Arena *arena);
