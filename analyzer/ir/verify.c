/* Checks bodies and units against ir.h. Bounds come first, so that the later checks may follow any index. */
#include "ir/verify.h"

#include "ir/shape.h"

#define REQUIRE(condition, phrase)                                                                                     \
    if (!(condition))                                                                                                  \
    return (phrase)

/* Far above any real function, and low enough that a table per register is harmless. */
enum { MAX_INPUTS = 1 << 16 };

static bool fits(uint32_t first, uint32_t count, uint32_t limit) {
    return first <= limit && count <= limit - first;
}

static bool is_valid_range(IrRange range, uint32_t file_count) {
    return range.line == 0 || range.file < file_count;
}

static bool is_valid_operand(const IrBody *body, IrOperand operand) {
    if (operand.kind == IR_REGISTER)
        return (uint64_t)operand.value < body->register_count;
    if (operand.kind == IR_SLOT)
        return (uint64_t)operand.value < body->slot_count;
    return (unsigned)operand.kind <= IR_STRING;
}

static bool is_valid_target(const IrBody *body, uint32_t block) {
    return block > 0 && block < body->block_count;
}

static uint32_t least_operand_count(const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_BINARY:
    case IR_OFFSET:
    case IR_STORE:
    case IR_COPY:
        return 2;
    case IR_CALL:
        return !!(instruction->flags & IR_INDIRECT) + !!(instruction->flags & IR_RESULT_ADDRESS);
    case IR_NEW:
        return instruction->flags & IR_IN_PLACE ? 2 : 1;
    case IR_ESCAPE:
        return 0;
    default:
        return 1;
    }
}

static const char *check_instruction(const IrBody *body, const IrInstruction *instruction, uint32_t file_count) {
    IrOpcode opcode = instruction->opcode;
    REQUIRE(opcode <= IR_ESCAPE, "an unknown opcode");
    REQUIRE(fits(instruction->first_operand, instruction->operand_count, body->operand_count),
            "operands out of bounds");
    REQUIRE(instruction->operand_count >= least_operand_count(instruction), "too few operands");
    REQUIRE(instruction->result == IR_NONE ? opcode > IR_LOAD
                                           : ir_has_result(opcode) && instruction->result < body->register_count,
            "a wrong result register");
    REQUIRE(instruction->unwind == IR_NONE || (ir_can_unwind(opcode) && is_valid_target(body, instruction->unwind)),
            "a wrong unwind edge");
    REQUIRE(opcode != IR_BINARY || instruction->variant <= IR_LESS_EQUAL, "an unknown operator");
    REQUIRE(opcode != IR_COPY || instruction->variant <= IR_MOVE_ASSIGN, "an unknown kind of copy");
    REQUIRE(opcode != IR_SCOPE_END || body->operands[instruction->first_operand].kind == IR_SLOT,
            "the end of a scope without a slot");
    REQUIRE(is_valid_range(instruction->range, file_count), "an instruction in an unknown file");
    return NULL;
}

static const char *check_block(const IrBody *body, const IrBlock *block, uint32_t file_count) {
    REQUIRE((unsigned)block->exit <= IR_RESUME, "an unknown exit");
    REQUIRE(fits(block->first_instruction, block->instruction_count, body->instruction_count),
            "instructions out of bounds");
    REQUIRE(fits(block->first_live, block->live_count, body->live_count), "a live list out of bounds");
    REQUIRE(is_valid_operand(body, block->operand), "an exit's operand out of bounds");
    REQUIRE(is_valid_range(block->range, file_count), "an exit in an unknown file");
    for (uint32_t i = 0; i < G_N_ELEMENTS(block->next); i++)
        REQUIRE(i < ir_next_count(block) ? is_valid_target(body, block->next[i]) : block->next[i] == IR_NONE,
                "a wrong edge");
    for (uint32_t i = block->first_live; i < block->first_live + block->live_count; i++)
        REQUIRE(body->live[i] < body->register_count && (i == block->first_live || body->live[i - 1] < body->live[i]),
                "a live list that is not ascending registers");
    return NULL;
}

static const char *check_bounds(const IrBody *body, uint32_t file_count) {
    REQUIRE(body->block_count > 0, "no entry block");
    REQUIRE(body->register_count <= (uint64_t)body->instruction_count + MAX_INPUTS, "too many registers");
    for (uint32_t i = 0; i < body->operand_count; i++)
        REQUIRE(is_valid_operand(body, body->operands[i]), "an operand out of bounds");
    for (uint32_t i = 0; i < body->slot_count; i++)
        REQUIRE(is_valid_range(body->slots[i].range, file_count), "a slot in an unknown file");
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < body->instruction_count; i++)
        fault = check_instruction(body, &body->instructions[i], file_count);
    for (uint32_t b = 0; !fault && b < body->block_count; b++)
        fault = check_block(body, &body->blocks[b], file_count);
    return fault;
}

typedef struct {
    const IrBody *body;
    uint32_t *set_in_block; /* per register: the last block that gave it a value, plus one */
    uint32_t *is_reached;   /* per block: by an edge from an earlier one */
    uint32_t block;
} Flow;

static bool has_value(const Flow *flow, IrOperand operand) {
    return operand.kind != IR_REGISTER || flow->set_in_block[operand.value] == flow->block + 1;
}

static bool follow_edge(const Flow *flow, uint32_t target) {
    const IrBlock *block = &flow->body->blocks[target];
    flow->is_reached[target] |= target > flow->block;
    for (uint32_t i = 0; i < block->live_count; i++)
        if (!has_value(flow, (IrOperand){IR_REGISTER, flow->body->live[block->first_live + i]}))
            return false;
    return true;
}

static const char *check_flow(const Flow *flow) {
    const IrBody *body = flow->body;
    const IrBlock *block = &body->blocks[flow->block];
    REQUIRE(flow->block == 0 || flow->is_reached[flow->block], "a block that no earlier one leads to");
    for (uint32_t i = 0; i < block->live_count; i++)
        flow->set_in_block[body->live[block->first_live + i]] = flow->block + 1;
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const IrInstruction *instruction = &body->instructions[block->first_instruction + i];
        for (uint32_t o = 0; o < instruction->operand_count; o++)
            REQUIRE(has_value(flow, body->operands[instruction->first_operand + o]), "a read of a dead register");
        REQUIRE(instruction->unwind == IR_NONE || follow_edge(flow, instruction->unwind),
                "a register that is live only after an unwind edge");
        if (instruction->result != IR_NONE)
            flow->set_in_block[instruction->result] = flow->block + 1;
    }
    REQUIRE(has_value(flow, block->operand), "an exit that reads a dead register");
    for (uint32_t i = 0; i < ir_next_count(block); i++)
        REQUIRE(follow_edge(flow, block->next[i]), "a register that is live only after an edge");
    return NULL;
}

const char *ir_verify_body(const IrBody *body, uint32_t file_count) {
    const char *fault = check_bounds(body, file_count);
    if (fault)
        return fault;
    g_autofree uint32_t *marks = g_new0(uint32_t, (size_t)body->register_count + body->block_count);
    Flow flow = {body, marks, marks + body->register_count, 0};
    for (; !fault && flow.block < body->block_count; flow.block++)
        fault = check_flow(&flow);
    return fault;
}

static const char *check_type(const IrType *type, uint32_t file_count) {
    REQUIRE(type->key && type->name, "a type without key or name");
    REQUIRE((unsigned)type->kind <= IR_TYPE_OTHER, "an unknown kind of type");
    REQUIRE(type->size >= 0 && type->alignment >= 0 && type->count >= 0, "a type with a negative measure");
    REQUIRE(is_valid_range(type->range, file_count), "a type in an unknown file");
    for (uint32_t i = 0; i < type->field_count; i++)
        REQUIRE(type->fields[i].name && is_valid_range(type->fields[i].range, file_count),
                "a field without name or file");
    return NULL;
}

static const char *check_function(const IrFunction *function, uint32_t file_count) {
    REQUIRE(function->key && function->name, "a function without key or name");
    REQUIRE(is_valid_range(function->range, file_count), "a function in an unknown file");
    for (uint32_t i = 0; i < function->ownership_count; i++)
        REQUIRE(function->ownership[i].name && (unsigned)function->ownership[i].kind <= IR_HOLDS_FAMILY,
                "a broken ownership attribute");
    const IrBody *body = function->body;
    if (!body)
        return NULL;
    REQUIRE(body->register_count >= function->parameter_count, "fewer registers than parameters");
    const char *fault = ir_verify_body(body, file_count);
    if (fault)
        return fault;
    const IrBlock *entry = &body->blocks[0];
    REQUIRE(!entry->live_count || body->live[entry->first_live + entry->live_count - 1] <= function->parameter_count,
            "a register that is live on entry but holds no input");
    return NULL;
}

const char *ir_verify_unit(const IrUnit *unit) {
    for (uint32_t i = 0; i < unit->file_count; i++)
        REQUIRE(unit->files[i].path, "a file without a path");
    for (const IrGlobal *global = unit->globals; global < unit->globals + unit->global_count; global++)
        REQUIRE(global->key && global->name && is_valid_range(global->range, unit->file_count),
                "a global without key, name or file");
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < unit->type_count; i++)
        fault = check_type(&unit->types[i], unit->file_count);
    for (uint32_t i = 0; !fault && i < unit->function_count; i++)
        fault = check_function(&unit->functions[i], unit->file_count);
    return fault;
}
