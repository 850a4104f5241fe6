/* A body while it is being simplified, and the passes that ir_builder_finish runs on it. No pass recurses. */
#pragma once

#include "ir/ir.h"

/* The opcode of an instruction that a pass has removed. simplify_flow drops these. */
enum { IR_REMOVED = UINT8_MAX };

typedef struct {
    Arena *scratch;
    IrBlock *blocks;
    IrInstruction *instructions;
    IrOperand *operands;
    uint32_t *live;
    IrSlot *slots;
    bool *is_scalar_slot;
    uint32_t block_count, instruction_count, live_count, slot_count, register_count, input_count;
    uint32_t entry;
} Draft;

/* Lists of numbers, one per key, in a single array: the list of `key` is items[starts[key] .. starts[key + 1]). */
typedef struct {
    uint32_t *starts, *items;
} Groups;

typedef struct {
    uint32_t key, item;
} GroupEntry;

/* Items keep their order within a group. */
Groups groups_make(Arena *arena, const GroupEntry *entries, uint32_t entry_count, uint32_t key_count);

/* Both list unwind edges too, and repeat a block for each edge. */
Groups draft_successors(const Draft *draft);
Groups draft_predecessors(const Draft *draft);

/* Drops unreachable blocks, skips empty ones and merges chains. The entry becomes block 0. */
void simplify_flow(Draft *draft);
/* Puts blocks in the order that IrBody promises. */
void simplify_order(Draft *draft);

/* Turns scalar slots that are only loaded and stored into registers. Returns whether there were any. */
bool simplify_slots(Draft *draft);
/* Propagates copies and constants, folds operators and branches, and removes values that nothing needs. */
void simplify_values(Draft *draft);

/* For an instruction whose result nothing reads. An IR_NEW keeps its register. */
void draft_drop_result(IrInstruction *instruction);

/* Fills in the blocks' live lists. */
void simplify_find_liveness(Draft *draft);
/* Removes assignments that no later instruction reads. Returns whether there were any, which outdates the live lists.
 */
bool simplify_dead_assignments(Draft *draft);
/* Lets registers that are never live together share a number. */
void simplify_register_numbers(Draft *draft);

static inline IrOperand *draft_operands(const Draft *draft, const IrInstruction *instruction) {
    return draft->operands + instruction->first_operand;
}

/* Whether the instruction does nothing but give its result. */
static inline bool ir_is_pure(const IrInstruction *instruction) {
    return instruction->opcode <= IR_LOAD;
}
