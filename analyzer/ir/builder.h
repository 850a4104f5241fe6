/* Builds a body from instructions in any block order. The front end and the engine's library models both use it. */
#pragma once

#include "ir/ir.h"

typedef struct IrBuilder IrBuilder;

/* Registers below `input_count` hold the function's inputs. Block 0 exists and is current. */
IrBuilder *ir_builder_new(uint32_t input_count);
/* Simplifies what was built (slots that need no address become registers, dead code goes, registers are renumbered
 * to be few), gives it the order and liveness that IrBody promises, and frees the builder. */
const IrBody *ir_builder_finish(IrBuilder *builder, Arena *arena);
/* Gives up on the body. */
void ir_builder_free(IrBuilder *builder);

IrOperand ir_new_register(IrBuilder *builder);
/* `is_scalar` allows the slot to become a register. */
IrOperand ir_new_slot(IrBuilder *builder, IrSlot slot, bool is_scalar);
uint32_t ir_new_block(IrBuilder *builder);
void ir_enter_block(IrBuilder *builder, uint32_t block);
/* IR_NONE after an exit. A block that has no exit yet may be entered again. */
uint32_t ir_current_block(const IrBuilder *builder);

/* Appends to the current block, taking `result` and `unwind` as given. */
void ir_append(IrBuilder *builder, IrInstruction instruction, const IrOperand *operands, uint32_t count);
/* Sets the current block's exit from `exit`, `next`, `range`, `operand` and `type`. Until another block is entered,
 * instructions go to an unreachable one. */
void ir_end_block(IrBuilder *builder, IrBlock exit);

static inline IrOperand ir_constant(int64_t value) {
    return (IrOperand){IR_CONSTANT, value};
}

static inline IrOperand ir_register(uint32_t number) {
    return (IrOperand){IR_REGISTER, number};
}
