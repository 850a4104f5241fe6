#include "engine/link/globals.h"

#include <string.h>

typedef struct {
    Program *program;
    const Function *function;
    Global **pointed_into; /* per register, within the current block */
    bool any_pointed_into;
} Scan;

static Global *global_of(const Scan *scan, IrOperand operand) {
    if (operand.kind == IR_GLOBAL)
        return program_global(scan->program, (IrKey)operand.value);
    return operand.kind == IR_REGISTER ? scan->pointed_into[operand.value] : NULL;
}

static void expose(const Scan *scan, Global *global) {
    if (global && global->ir->initializer != scan->function->ir->key)
        global->is_written = true;
}

static void scan_instruction(Scan *scan, const IrInstruction *instruction) {
    const IrOperand *operands = &scan->function->body->operands[instruction->first_operand];
    Global *derived = NULL;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Global *global = global_of(scan, operands[i]);
        bool is_read = (instruction->opcode == IR_LOAD) ||
                       (instruction->opcode == IR_COPY && i == 1 && instruction->variant == IR_COPY_BYTES);
        if (i == 0 && (instruction->opcode == IR_FIELD || instruction->opcode == IR_OFFSET))
            derived = global;
        else if (global && instruction->opcode == IR_STORE && i == 1)
            global->is_written = true; /* even in its own initializer, a stored address allows later writes */
        else if (!is_read)
            expose(scan, global);
    }
    if (instruction->result != IR_NONE)
        scan->pointed_into[instruction->result] = derived;
    scan->any_pointed_into |= derived != NULL;
}

static void scan_block(Scan *scan, const IrBlock *block) {
    const IrBody *body = scan->function->body;
    for (uint32_t i = 0; i < block->instruction_count; i++)
        scan_instruction(scan, &body->instructions[block->first_instruction + i]);
    if (block->exit == IR_RETURN)
        expose(scan, global_of(scan, block->operand));
    if (!scan->any_pointed_into)
        return;
    int successors = block->exit == IR_JUMP ? 1 : block->exit == IR_BRANCH ? 2 : 0;
    for (int s = 0; s < successors; s++) {
        const IrBlock *next = &body->blocks[block->next[s]];
        for (uint32_t i = 0; i < next->live_count; i++)
            expose(scan, scan->pointed_into[body->live[next->first_live + i]]);
    }
    memset((void *)scan->pointed_into, 0, body->register_count * sizeof(Global *));
    scan->any_pointed_into = false;
}

void globals_find_writes(Program *program) {
    for (guint f = 0; f < program->definitions->len; f++) {
        const Function *function = program->definitions->pdata[f];
        g_autofree Global **pointed_into = g_new0(Global *, function->body->register_count + 1);
        Scan scan = {program, function, pointed_into, false};
        for (uint32_t b = 0; b < function->body->block_count; b++)
            scan_block(&scan, &function->body->blocks[b]);
    }
}

bool global_is_fixed(const Global *global) {
    uint32_t flags = global->ir->flags;
    return (flags & IR_GLOBAL_DEFINED) && !(flags & IR_GLOBAL_VOLATILE) && !global->is_written;
}
