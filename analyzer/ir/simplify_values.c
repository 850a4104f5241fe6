/* Passes over values: slots into registers, copy propagation, constant folding and dead code. */
#include "ir/builder.h"
#include "ir/simplify.h"

static void make_move(const Draft *draft, IrInstruction *instruction, uint32_t result, IrOperand source) {
    *instruction = (IrInstruction){.opcode = IR_MOVE,
                                   .result = result,
                                   .first_operand = instruction->first_operand,
                                   .operand_count = 1,
                                   .unwind = IR_NONE,
                                   .range = instruction->range};
    draft_operands(draft, instruction)[0] = source;
}

static void remove_instruction(IrInstruction *instruction) {
    *instruction = (IrInstruction){.opcode = IR_REMOVED, .result = IR_NONE, .unwind = IR_NONE};
}

/* ---- Slots ---- */

/* Whether the instruction reads, writes or ends the whole of the slot that is its first operand. */
static bool is_plain_access(const IrInstruction *instruction, const IrSlot *slot) {
    bool moves_scalar =
        instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE || instruction->opcode == IR_ZERO;
    return instruction->opcode == IR_SCOPE_END || (moves_scalar && instruction->type == slot->type);
}

static void promote_access(const Draft *draft, IrInstruction *instruction, uint32_t variable) {
    switch (instruction->opcode) {
    case IR_LOAD:
        make_move(draft, instruction, instruction->result, ir_register(variable));
        break;
    case IR_STORE:
        make_move(draft, instruction, variable, draft_operands(draft, instruction)[1]);
        break;
    case IR_ZERO:
        make_move(draft, instruction, variable, ir_constant(0));
        break;
    default:
        remove_instruction(instruction);
    }
}

bool simplify_slots(Draft *draft) {
    bool *is_pinned = ARENA_NEW(draft->scratch, bool, draft->slot_count);
    IrInstruction *end = draft->instructions + draft->instruction_count;
    for (const IrInstruction *instruction = draft->instructions; instruction < end; instruction++) {
        const IrOperand *operands = draft_operands(draft, instruction);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            int64_t slot = operands[i].value;
            if (operands[i].kind == IR_SLOT && instruction->opcode != IR_SCOPE_END)
                is_pinned[slot] |=
                    i > 0 || !draft->is_scalar_slot[slot] || !is_plain_access(instruction, &draft->slots[slot]);
        }
    }
    for (const IrBlock *block = draft->blocks; block < draft->blocks + draft->block_count; block++)
        if (block->operand.kind == IR_SLOT)
            is_pinned[block->operand.value] = true;

    bool changed = false;
    for (IrInstruction *instruction = draft->instructions; instruction < end; instruction++) {
        const IrOperand *address = draft_operands(draft, instruction);
        if (instruction->operand_count && address->kind == IR_SLOT && !is_pinned[address->value]) {
            promote_access(draft, instruction, draft->register_count + (uint32_t)address->value);
            changed = true;
        }
    }
    draft->register_count += changed ? draft->slot_count : 0;
    return changed;
}

/* ---- Copies and constants ---- */

typedef struct {
    uint32_t assignments, uses;
    uint32_t version; /* counts the assignments that the pass has gone by */
    /* What the register is a copy of: everywhere, or in one block while the source keeps its version. */
    IrOperand source;
    bool is_copy_everywhere;
    uint32_t copy_block, source_version;
} Register;

static Register *count_registers(const Draft *draft) {
    Register *registers = ARENA_NEW(draft->scratch, Register, draft->register_count);
    for (uint32_t r = 0; r < draft->input_count; r++)
        registers[r].assignments = 1;
    for (const IrInstruction *i = draft->instructions; i < draft->instructions + draft->instruction_count; i++) {
        if (i->result != IR_NONE)
            registers[i->result].assignments++;
        for (const IrOperand *o = draft_operands(draft, i); o < draft_operands(draft, i) + i->operand_count; o++)
            if (o->kind == IR_REGISTER)
                registers[o->value].uses++;
    }
    for (const IrBlock *block = draft->blocks; block < draft->blocks + draft->block_count; block++)
        if (block->operand.kind == IR_REGISTER)
            registers[block->operand.value].uses++;
    return registers;
}

/* `t = f(); x = t` becomes `x = f()` if nothing else reads t. */
static void assign_directly(const Draft *draft, const IrBlock *block, const Register *registers) {
    IrInstruction *previous = NULL;
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        IrInstruction *instruction = &draft->instructions[block->first_instruction + i];
        const IrOperand *source = draft_operands(draft, instruction);
        if (previous && instruction->opcode == IR_MOVE && source->kind == IR_REGISTER &&
            source->value == previous->result && registers[source->value].uses == 1) {
            previous->result = instruction->result;
            remove_instruction(instruction);
        } else if (instruction->opcode != IR_REMOVED) {
            previous = instruction;
        }
    }
}

static void substitute(const Register *registers, uint32_t block, IrOperand *operand) {
    if (operand->kind != IR_REGISTER)
        return;
    const Register *copy = &registers[operand->value];
    if (copy->source.kind == IR_UNKNOWN)
        return;
    if (copy->is_copy_everywhere ||
        (copy->copy_block == block &&
         (copy->source.kind != IR_REGISTER || registers[copy->source.value].version == copy->source_version)))
        *operand = copy->source;
}

/* Folds only what comes out the same at every width and signedness. */
static bool fold(IrOperator operation, int64_t a, int64_t b, int64_t *result) {
    switch (operation) {
    case IR_ADD:
        return !__builtin_add_overflow(a, b, result);
    case IR_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case IR_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case IR_AND:
        *result = (int64_t)((uint64_t)a & (uint64_t)b);
        return true;
    case IR_OR:
        *result = (int64_t)((uint64_t)a | (uint64_t)b);
        return true;
    case IR_EQUAL:
    case IR_NOT_EQUAL:
        *result = (a == b) == (operation == IR_EQUAL);
        return (a < 0) == (b < 0);
    case IR_LESS:
    case IR_LESS_EQUAL:
        *result = a < b || (a == b && operation == IR_LESS_EQUAL);
        return (a < 0) == (b < 0);
    default:
        return false;
    }
}

/* An unknown value is never propagated: its register is what lets two tests of it agree. */
static void note_assignment(const Draft *draft, Register *registers, uint32_t block, IrInstruction *instruction) {
    Register *target = &registers[instruction->result];
    IrOperand source = instruction->opcode == IR_MOVE ? draft_operands(draft, instruction)[0] : (IrOperand){0};
    if (source.kind == IR_REGISTER && source.value == instruction->result) {
        remove_instruction(instruction);
        return;
    }
    const Register *origin = source.kind == IR_REGISTER ? &registers[source.value] : NULL;
    target->version++;
    target->source = source;
    target->is_copy_everywhere = target->assignments == 1 && (!origin || origin->assignments == 1);
    target->copy_block = block;
    target->source_version = origin ? origin->version : 0;
}

static void propagate(const Draft *draft, uint32_t b, Register *registers) {
    IrBlock *block = &draft->blocks[b];
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        IrInstruction *instruction = &draft->instructions[block->first_instruction + i];
        IrOperand *operands = draft_operands(draft, instruction);
        for (uint32_t o = 0; o < instruction->operand_count; o++)
            substitute(registers, b, &operands[o]);
        int64_t folded = 0;
        if (instruction->opcode == IR_BINARY && operands[0].kind == IR_CONSTANT && operands[1].kind == IR_CONSTANT &&
            fold(instruction->variant, operands[0].value, operands[1].value, &folded))
            make_move(draft, instruction, instruction->result, ir_constant(folded));
        if (instruction->result != IR_NONE)
            note_assignment(draft, registers, b, instruction);
    }
    substitute(registers, b, &block->operand);
    IrOperandKind kind = block->operand.kind;
    if (block->exit == IR_BRANCH && (kind == IR_CONSTANT || kind == IR_SLOT || kind == IR_STRING)) {
        block->exit = IR_JUMP;
        block->next[0] = block->next[kind == IR_CONSTANT && block->operand.value == 0];
        block->next[1] = IR_NONE;
        block->operand = (IrOperand){0};
    }
}

/* ---- Dead code ---- */

typedef struct {
    bool *is_needed;
    uint32_t *pending;
    uint32_t pending_count;
} Needs;

static void need(Needs *needs, const IrOperand *operands, uint32_t count) {
    for (const IrOperand *operand = operands; operand < operands + count; operand++) {
        if (operand->kind == IR_REGISTER && !needs->is_needed[operand->value]) {
            needs->is_needed[operand->value] = true;
            needs->pending[needs->pending_count++] = (uint32_t)operand->value;
        }
    }
}

/* Keeps the registers that effects and exits depend on, so a counter that only feeds itself goes too. */
static void remove_unneeded(const Draft *draft) {
    Needs needs = {ARENA_NEW(draft->scratch, bool, draft->register_count),
                   ARENA_NEW(draft->scratch, uint32_t, draft->register_count), 0};
    GroupEntry *entries = ARENA_NEW(draft->scratch, GroupEntry, draft->instruction_count);
    uint32_t entry_count = 0;
    for (uint32_t i = 0; i < draft->instruction_count; i++) {
        IrInstruction *instruction = &draft->instructions[i];
        if (!ir_is_pure(instruction))
            need(&needs, draft_operands(draft, instruction), instruction->operand_count);
        else if (instruction->result != IR_NONE)
            entries[entry_count++] = (GroupEntry){instruction->result, i};
        else
            remove_instruction(instruction);
    }
    for (uint32_t b = 0; b < draft->block_count; b++)
        need(&needs, &draft->blocks[b].operand, 1);
    Groups assignments = groups_make(draft->scratch, entries, entry_count, draft->register_count);
    while (needs.pending_count) {
        uint32_t r = needs.pending[--needs.pending_count];
        for (uint32_t a = assignments.starts[r]; a < assignments.starts[r + 1]; a++) {
            const IrInstruction *instruction = &draft->instructions[assignments.items[a]];
            need(&needs, draft_operands(draft, instruction), instruction->operand_count);
        }
    }
    for (IrInstruction *i = draft->instructions; i < draft->instructions + draft->instruction_count; i++)
        if (i->result != IR_NONE && !needs.is_needed[i->result])
            draft_drop_result(i);
}

void draft_drop_result(IrInstruction *instruction) {
    if (ir_is_pure(instruction))
        remove_instruction(instruction);
    else if (instruction->opcode == IR_CALL)
        instruction->result = IR_NONE;
}

void simplify_values(Draft *draft) {
    Register *registers = count_registers(draft);
    for (uint32_t b = 0; b < draft->block_count; b++)
        assign_directly(draft, &draft->blocks[b], registers);
    for (uint32_t b = 0; b < draft->block_count; b++)
        propagate(draft, b, registers);
    remove_unneeded(draft);
}
