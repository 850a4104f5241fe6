/* Runs the current instruction on one path. */
#pragma once

#include "engine/walk/calls.h"

/* Whether an instruction can fork, end or throw; the others change their path in place. */
static inline bool instruction_calls(const IrInstruction *instruction) {
    return instruction->opcode >= IR_COPY && instruction->opcode <= IR_DESTROY;
}

void execute_simple(Walk *walk, State *state);
void execute_calling(Walk *walk, State *state, Paths *paths);
