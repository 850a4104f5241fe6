#include "engine/walk/shape.h"

static uint32_t successor_count(const IrBlock *block) {
    if (block->exit == IR_BRANCH || block->exit == IR_CATCH)
        return 2;
    return block->exit == IR_JUMP || (block->exit == IR_THROW && block->next[0] != IR_NONE) ? 1 : 0;
}

static void add_edge(BlockShape *shapes, uint32_t from, uint32_t to) {
    if (to == IR_NONE)
        return;
    shapes[to].predecessors++;
    if (to <= from)
        shapes[to].loop_end = MAX(shapes[to].loop_end, from);
}

static void find_loops(const IrBody *body, BlockShape *shapes, Arena *arena) {
    for (uint32_t b = 0; b < body->block_count; b++) {
        const IrBlock *block = &body->blocks[b];
        for (uint32_t s = 0; s < successor_count(block); s++)
            add_edge(shapes, b, block->next[s]);
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const IrInstruction *instruction = &body->instructions[block->first_instruction + i];
            /* One call can send several paths there. */
            for (int twice = 0; twice < 2 && instruction->opcode >= IR_COPY && instruction->opcode <= IR_NEW; twice++)
                add_edge(shapes, b, instruction->unwind);
        }
    }
    uint32_t *open = arena_reserve(arena, body->block_count * sizeof(uint32_t));
    for (uint32_t b = 0, depth = 0; b < body->block_count; b++) {
        while (depth > 0 && shapes[open[depth - 1]].loop_end < b)
            depth--;
        if (shapes[b].loop_end) {
            shapes[b].outer_loop = depth > 0 ? open[depth - 1] : 0;
            open[depth++] = b;
        }
        shapes[b].loop = depth > 0 ? open[depth - 1] : 0;
    }
}

/* Post-dominators, with each loop's way back counted as its way out. */
static void find_closings(const IrBody *body, BlockShape *shapes) {
    uint32_t end = body->block_count;
    for (uint32_t b = end; b-- > 0;) {
        const IrBlock *block = &body->blocks[b];
        uint32_t meeting = block->exit == IR_RETURN ? end : 0;
        for (uint32_t s = 0; s < successor_count(block) && block->exit != IR_THROW; s++) {
            uint32_t next = block->next[s];
            if (next > b && shapes[next].is_doomed)
                continue;
            next = next > b ? next : shapes[next].loop_end + 1;
            while (meeting && meeting != next) {
                uint32_t *earlier = meeting < next ? &meeting : &next;
                *earlier = shapes[*earlier].closes_at;
            }
            meeting = next;
        }
        shapes[b].is_doomed = meeting == 0;
        shapes[b].closes_at = meeting ? meeting : end;
    }
}

static void find_loop_tests(const IrBody *body, BlockShape *shapes) {
    for (uint32_t b = 0; b < body->block_count; b++) {
        const IrBlock *block = &body->blocks[b];
        uint32_t loop = shapes[b].loop;
        for (uint32_t s = 0; s < 2 && loop && block->exit == IR_BRANCH; s++) {
            uint32_t out = block->next[s], in = block->next[1 - s];
            if (out <= shapes[loop].loop_end)
                continue;
            shapes[b].is_loop_test = b == loop || in == loop || shapes[out].follows_loop;
            shapes[out].follows_loop = shapes[b].is_loop_test ? loop : 0;
            shapes[out].predecessors++; /* once per round */
        }
    }
}

const BlockShape *shape_of(const IrBody *body, Arena *arena) {
    BlockShape *shapes = ARENA_NEW(arena, BlockShape, body->block_count);
    find_loops(body, shapes, arena);
    find_closings(body, shapes);
    find_loop_tests(body, shapes);
    return shapes;
}

uint32_t *shape_slot_ends(const IrBody *body, const BlockShape *shapes, Arena *arena) {
    uint32_t *ends = ARENA_NEW(arena, uint32_t, body->slot_count);
    for (uint32_t b = 0; b < body->block_count && body->slot_count > 0; b++) {
        const IrBlock *block = &body->blocks[b];
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const IrInstruction *instruction = &body->instructions[block->first_instruction + i];
            for (uint32_t k = 0; k < instruction->operand_count; k++) {
                const IrOperand *operand = &body->operands[instruction->first_operand + k];
                if (operand->kind != IR_SLOT)
                    continue;
                /* A variable keeps its value from one round of any loop to the next; a temporary does not. */
                bool outlasts_round = body->slots[operand->value].name && shapes[b].loop;
                ends[operand->value] = outlasts_round ? body->block_count : MAX(ends[operand->value], b);
            }
        }
    }
    return ends;
}
