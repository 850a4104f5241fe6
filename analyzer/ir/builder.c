/* Collects instructions, runs the simplifying passes and writes the finished body. */
#include "ir/builder.h"

#include "ir/shape.h"
#include "ir/simplify.h"

#include <string.h>
#include <xxhash.h>

/* A slot whose address is kept in another slot (a reference to a local) becomes a register one round after it. */
enum { MAX_PROMOTION_ROUNDS = 3 };

struct IrBuilder {
    GArray *blocks, *instructions, *operands, *slots, *is_scalar_slot;
    GArray *placement; /* GroupEntry: the block of each instruction */
    uint32_t current;  /* IR_NONE after an exit */
    uint32_t input_count, register_count;
};

static GArray *new_array(size_t element_size) {
    enum { USUAL_LENGTH = 32 };
    return g_array_sized_new(FALSE, FALSE, (guint)element_size, USUAL_LENGTH);
}

IrBuilder *ir_builder_new(uint32_t input_count) {
    IrBuilder *builder = g_new(IrBuilder, 1);
    *builder = (IrBuilder){.blocks = new_array(sizeof(IrBlock)),
                           .instructions = new_array(sizeof(IrInstruction)),
                           .operands = new_array(sizeof(IrOperand)),
                           .slots = new_array(sizeof(IrSlot)),
                           .is_scalar_slot = new_array(sizeof(bool)),
                           .placement = new_array(sizeof(GroupEntry)),
                           .input_count = input_count,
                           .register_count = input_count};
    builder->current = ir_new_block(builder);
    return builder;
}

void ir_builder_free(IrBuilder *builder) {
    g_array_unref(builder->blocks);
    g_array_unref(builder->instructions);
    g_array_unref(builder->operands);
    g_array_unref(builder->slots);
    g_array_unref(builder->is_scalar_slot);
    g_array_unref(builder->placement);
    g_free(builder);
}

IrOperand ir_new_register(IrBuilder *builder) {
    return ir_register(builder->register_count++);
}

IrOperand ir_new_slot(IrBuilder *builder, IrSlot slot, bool is_scalar) {
    g_array_append_val(builder->slots, slot);
    g_array_append_val(builder->is_scalar_slot, is_scalar);
    return (IrOperand){IR_SLOT, builder->slots->len - 1};
}

uint32_t ir_new_block(IrBuilder *builder) {
    IrBlock block = {.exit = IR_HALT, .next = {IR_NONE, IR_NONE}};
    g_array_append_val(builder->blocks, block);
    return builder->blocks->len - 1;
}

void ir_enter_block(IrBuilder *builder, uint32_t block) {
    builder->current = block;
}

uint32_t ir_current_block(const IrBuilder *builder) {
    return builder->current;
}

void ir_append(IrBuilder *builder, IrInstruction instruction, const IrOperand *operands, uint32_t count) {
    if (builder->current == IR_NONE)
        return;
    if (!ir_has_result(instruction.opcode))
        instruction.result = IR_NONE;
    if (!ir_can_unwind(instruction.opcode) || instruction.unwind == 0)
        instruction.unwind = IR_NONE;
    instruction.first_operand = builder->operands->len;
    instruction.operand_count = count;
    GroupEntry place = {builder->current, builder->instructions->len};
    g_array_append_val(builder->placement, place);
    g_array_append_val(builder->instructions, instruction);
    g_array_append_vals(builder->operands, operands, count);
}

void ir_end_block(IrBuilder *builder, IrBlock exit) {
    if (builder->current == IR_NONE)
        return;
    for (uint32_t i = ir_next_count(&exit); i < G_N_ELEMENTS(exit.next); i++)
        exit.next[i] = IR_NONE;
    g_array_index(builder->blocks, IrBlock, builder->current) = exit;
    builder->current = IR_NONE;
}

/* The draft borrows the builder's arrays. It gets an entry of its own, as a loop may lead back to block 0. */
static Draft make_draft(IrBuilder *builder, Arena *scratch) {
    uint32_t entry = ir_new_block(builder);
    ir_enter_block(builder, entry);
    ir_end_block(builder, (IrBlock){.exit = IR_JUMP, .next = {0}});
    Draft draft = {.scratch = scratch,
                   .blocks = (IrBlock *)(void *)builder->blocks->data,
                   .instructions = ARENA_NEW(scratch, IrInstruction, builder->instructions->len),
                   .operands = (IrOperand *)(void *)builder->operands->data,
                   .slots = (IrSlot *)(void *)builder->slots->data,
                   .is_scalar_slot = (bool *)builder->is_scalar_slot->data,
                   .block_count = builder->blocks->len,
                   .instruction_count = builder->instructions->len,
                   .slot_count = builder->slots->len,
                   .register_count = builder->register_count,
                   .input_count = builder->input_count,
                   .entry = entry};
    Groups contents = groups_make(scratch, (GroupEntry *)(void *)builder->placement->data, draft.instruction_count,
                                  draft.block_count);
    for (uint32_t i = 0; i < draft.instruction_count; i++)
        draft.instructions[i] = g_array_index(builder->instructions, IrInstruction, contents.items[i]);
    for (uint32_t b = 0; b < draft.block_count; b++) {
        draft.blocks[b].first_instruction = contents.starts[b];
        draft.blocks[b].instruction_count = contents.starts[b + 1] - contents.starts[b];
    }
    return draft;
}

static void simplify(Draft *draft) {
    simplify_flow(draft);
    for (int round = 0; round < MAX_PROMOTION_ROUNDS && (simplify_slots(draft) || round == 0); round++) {
        simplify_values(draft);
        simplify_flow(draft);
    }
    simplify_order(draft);
    simplify_find_liveness(draft);
    if (simplify_dead_assignments(draft)) {
        simplify_values(draft);
        simplify_flow(draft);
        simplify_order(draft);
        simplify_find_liveness(draft);
    }
}

/* A register that may be read before it is written (a jump past a declaration) starts out unknown. */
static uint32_t count_unset_registers(const Draft *draft) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < draft->blocks[0].live_count; i++)
        count += draft->live[draft->blocks[0].first_live + i] >= draft->input_count;
    return count;
}

typedef struct {
    const Draft *draft;
    Arena *arena;
    IrOperand *operands;
    IrSlot *slots;
    uint32_t *slot_numbers; /* the new number plus one */
    uint32_t operand_count, slot_count;
} Writer;

static IrOperand write_operand(Writer *writer, IrOperand operand) {
    if (operand.kind == IR_UNKNOWN)
        operand.value = 0;
    if (operand.kind != IR_SLOT)
        return operand;
    uint32_t *number = &writer->slot_numbers[operand.value];
    if (!*number) {
        IrSlot slot = writer->draft->slots[operand.value];
        slot.name = arena_strdup(writer->arena, slot.name);
        writer->slots[writer->slot_count++] = slot;
        *number = writer->slot_count;
    }
    return (IrOperand){IR_SLOT, *number - 1};
}

static IrInstruction write_instruction(Writer *writer, IrInstruction instruction, const IrOperand *operands) {
    instruction.first_operand = writer->operand_count;
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        writer->operands[writer->operand_count++] = write_operand(writer, operands[i]);
    return instruction;
}

static IrBody *write_body(const Draft *draft, uint32_t unset_count, Arena *arena) {
    uint32_t operand_count = unset_count;
    for (uint32_t i = 0; i < draft->instruction_count; i++)
        operand_count += draft->instructions[i].operand_count;
    Writer writer = {.draft = draft,
                     .arena = arena,
                     .operands = ARENA_NEW(arena, IrOperand, operand_count),
                     .slots = ARENA_NEW(draft->scratch, IrSlot, draft->slot_count),
                     .slot_numbers = ARENA_NEW(draft->scratch, uint32_t, draft->slot_count)};
    IrInstruction *instructions = ARENA_NEW(arena, IrInstruction, unset_count + draft->instruction_count);
    IrBlock *blocks = arena_copy(arena, draft->blocks, sizeof(IrBlock) * draft->block_count);

    blocks[0].live_count -= unset_count;
    const uint32_t *unset = draft->live + blocks[0].first_live + blocks[0].live_count;
    for (uint32_t i = 0; i < unset_count; i++) {
        IrInstruction move = {.opcode = IR_MOVE, .result = unset[i], .operand_count = 1, .unwind = IR_NONE};
        instructions[i] = write_instruction(&writer, move, &(IrOperand){IR_UNKNOWN, 0});
    }
    for (uint32_t i = 0; i < draft->instruction_count; i++) {
        const IrInstruction *instruction = &draft->instructions[i];
        instructions[unset_count + i] = write_instruction(&writer, *instruction, draft_operands(draft, instruction));
    }
    blocks[0].instruction_count += unset_count;
    for (uint32_t b = 0; b < draft->block_count; b++) {
        blocks[b].first_instruction += b ? unset_count : 0;
        blocks[b].operand = write_operand(&writer, blocks[b].operand);
    }
    IrBody body = {.blocks = blocks,
                   .instructions = instructions,
                   .operands = writer.operands,
                   .live = arena_copy(arena, draft->live, sizeof(uint32_t) * draft->live_count),
                   .slots = arena_copy(arena, writer.slots, sizeof(IrSlot) * writer.slot_count),
                   .block_count = draft->block_count,
                   .instruction_count = unset_count + draft->instruction_count,
                   .operand_count = operand_count,
                   .live_count = draft->live_count,
                   .slot_count = writer.slot_count,
                   .register_count = draft->register_count};
    return arena_copy(arena, &body, sizeof body);
}

#define HASH_WORDS(hash, ...) XXH3_64bits_withSeed((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}), (hash))

static uint64_t hash_body(const IrBody *body) {
    uint64_t hash = 0;
    for (const IrBlock *b = body->blocks; b < body->blocks + body->block_count; b++)
        hash = HASH_WORDS(hash, b->instruction_count, b->exit, b->next[0], b->next[1], b->operand.kind,
                          (uint64_t)b->operand.value, b->type);
    for (const IrInstruction *i = body->instructions; i < body->instructions + body->instruction_count; i++)
        hash = HASH_WORDS(hash, i->opcode, i->variant, i->flags, i->result, i->operand_count, i->unwind, i->type,
                          i->symbol, (uint64_t)i->amount);
    for (const IrOperand *o = body->operands; o < body->operands + body->operand_count; o++)
        hash = HASH_WORDS(hash, o->kind, (uint64_t)o->value);
    for (const IrSlot *s = body->slots; s < body->slots + body->slot_count; s++)
        hash = HASH_WORDS(hash, s->type, (uint64_t)s->alignment, s->name ? g_str_hash(s->name) : 0);
    return hash;
}

const IrBody *ir_builder_finish(IrBuilder *builder, Arena *arena) {
    g_autoptr(Arena) scratch = arena_new();
    Draft draft = make_draft(builder, scratch);
    simplify(&draft);
    simplify_register_numbers(&draft);
    IrBody *body = write_body(&draft, count_unset_registers(&draft), arena);
    body->hash = hash_body(body);
    ir_builder_free(builder);
    return body;
}
