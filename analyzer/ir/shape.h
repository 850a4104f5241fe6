/* Which parts of an instruction or exit are in use: what the builder, the verifier and the dump must agree on. */
#pragma once

#include "ir/ir.h"

static inline bool ir_has_result(IrOpcode opcode) {
    return opcode <= IR_LOAD || opcode == IR_CALL || opcode == IR_NEW;
}

static inline bool ir_can_unwind(IrOpcode opcode) {
    return opcode == IR_CALL || opcode == IR_NEW || opcode == IR_COPY;
}

/* How many of `next` lead to a block. */
static inline uint32_t ir_next_count(const IrBlock *block) {
    switch (block->exit) {
    case IR_JUMP:
        return 1;
    case IR_BRANCH:
    case IR_CATCH:
        return 2;
    case IR_THROW:
        return block->next[0] != IR_NONE;
    default:
        return 0;
    }
}
