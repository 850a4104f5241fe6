/* Passes over registers: liveness, and the renumbering that keeps the engine's states small. */
#include "ir/shape.h"
#include "ir/simplify.h"

#include <stdlib.h>
#include <string.h>

/* ---- Liveness ---- */

/* An unwind edge leaves from the middle of a block, so liveness is traced through points: an instruction's index
 * plus its block's number, with one more for the block's exit. */
static uint32_t first_point(const Draft *draft, uint32_t block) {
    return draft->blocks[block].first_instruction + block;
}

typedef struct {
    uint32_t *block_of;         /* per point */
    Groups reads, writes;       /* points, per register */
    Groups edges;               /* the points that lead to each block */
    uint32_t *live_register;    /* per block: the last register found live on entry, plus one */
    uint32_t *written_register; /* per block: the last register found written in it, plus one */
    uint32_t *first_write;      /* per block: where that register is first written */
    uint32_t *pending, pending_count;
    GArray *found; /* GroupEntry: a block and a register that is live on entry */
} Liveness;

static void index_points(const Draft *draft, Liveness *liveness) {
    uint32_t point_count = draft->instruction_count + draft->block_count;
    uint32_t operand_count = draft->block_count;
    for (uint32_t i = 0; i < draft->instruction_count; i++)
        operand_count += draft->instructions[i].operand_count;
    GroupEntry *reads = ARENA_NEW(draft->scratch, GroupEntry, operand_count);
    GroupEntry *writes = ARENA_NEW(draft->scratch, GroupEntry, draft->instruction_count);
    GroupEntry *edges = ARENA_NEW(draft->scratch, GroupEntry, point_count + draft->block_count);
    uint32_t read_count = 0;
    uint32_t write_count = 0;
    uint32_t edge_count = 0;
    liveness->block_of = ARENA_NEW(draft->scratch, uint32_t, point_count);
    for (uint32_t b = 0; b < draft->block_count; b++) {
        const IrBlock *block = &draft->blocks[b];
        uint32_t point = first_point(draft, b);
        for (uint32_t i = 0; i < block->instruction_count; i++, point++) {
            const IrInstruction *instruction = &draft->instructions[block->first_instruction + i];
            const IrOperand *operands = draft_operands(draft, instruction);
            for (uint32_t o = 0; o < instruction->operand_count; o++)
                if (operands[o].kind == IR_REGISTER)
                    reads[read_count++] = (GroupEntry){(uint32_t)operands[o].value, point};
            if (instruction->result != IR_NONE)
                writes[write_count++] = (GroupEntry){instruction->result, point};
            if (instruction->unwind != IR_NONE)
                edges[edge_count++] = (GroupEntry){instruction->unwind, point};
            liveness->block_of[point] = b;
        }
        if (block->operand.kind == IR_REGISTER)
            reads[read_count++] = (GroupEntry){(uint32_t)block->operand.value, point};
        for (uint32_t i = 0; i < ir_next_count(block); i++)
            edges[edge_count++] = (GroupEntry){block->next[i], point};
        liveness->block_of[point] = b;
    }
    liveness->reads = groups_make(draft->scratch, reads, read_count, draft->register_count);
    liveness->writes = groups_make(draft->scratch, writes, write_count, draft->register_count);
    liveness->edges = groups_make(draft->scratch, edges, edge_count, draft->block_count);
}

static void mark_live_at(Liveness *liveness, uint32_t r, const Groups *points, uint32_t key) {
    for (uint32_t i = points->starts[key]; i < points->starts[key + 1]; i++) {
        uint32_t point = points->items[i];
        uint32_t b = liveness->block_of[point];
        if (liveness->live_register[b] == r + 1 ||
            (liveness->written_register[b] == r + 1 && liveness->first_write[b] < point))
            continue;
        liveness->live_register[b] = r + 1;
        liveness->pending[liveness->pending_count++] = b;
        GroupEntry entry = {b, r};
        g_array_append_val(liveness->found, entry);
    }
}

/* Walks back from each register's reads to its writes, which costs no more than the lists that come out. */
void simplify_find_liveness(Draft *draft) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(GroupEntry));
    Liveness liveness = {.live_register = ARENA_NEW(draft->scratch, uint32_t, draft->block_count),
                         .written_register = ARENA_NEW(draft->scratch, uint32_t, draft->block_count),
                         .first_write = ARENA_NEW(draft->scratch, uint32_t, draft->block_count),
                         .pending = ARENA_NEW(draft->scratch, uint32_t, draft->block_count),
                         .found = found};
    index_points(draft, &liveness);
    for (uint32_t r = 0; r < draft->register_count; r++) {
        for (uint32_t w = liveness.writes.starts[r + 1]; w-- > liveness.writes.starts[r];) {
            uint32_t b = liveness.block_of[liveness.writes.items[w]];
            liveness.written_register[b] = r + 1;
            liveness.first_write[b] = liveness.writes.items[w];
        }
        mark_live_at(&liveness, r, &liveness.reads, r);
        while (liveness.pending_count)
            mark_live_at(&liveness, r, &liveness.edges, liveness.pending[--liveness.pending_count]);
    }
    Groups live = groups_make(draft->scratch, (GroupEntry *)(void *)found->data, found->len, draft->block_count);
    draft->live = live.items;
    draft->live_count = found->len;
    for (uint32_t b = 0; b < draft->block_count; b++) {
        draft->blocks[b].first_live = live.starts[b];
        draft->blocks[b].live_count = live.starts[b + 1] - live.starts[b];
    }
}

static void stamp_live_on_entry(const Draft *draft, uint32_t block, uint32_t *stamps, uint32_t stamp) {
    for (uint32_t i = 0; i < draft->blocks[block].live_count; i++)
        stamps[draft->live[draft->blocks[block].first_live + i]] = stamp;
}

static void stamp_operands(const IrOperand *operands, uint32_t count, uint32_t *stamps, uint32_t stamp) {
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].kind == IR_REGISTER)
            stamps[operands[i].value] = stamp;
}

bool simplify_dead_assignments(Draft *draft) {
    bool changed = false;
    uint32_t *live_in_block = ARENA_NEW(draft->scratch, uint32_t, draft->register_count); /* its number plus one */
    for (uint32_t b = 0; b < draft->block_count; b++) {
        const IrBlock *block = &draft->blocks[b];
        for (uint32_t i = 0; i < ir_next_count(block); i++)
            stamp_live_on_entry(draft, block->next[i], live_in_block, b + 1);
        stamp_operands(&block->operand, 1, live_in_block, b + 1);
        for (uint32_t i = block->instruction_count; i-- > 0;) {
            IrInstruction *instruction = &draft->instructions[block->first_instruction + i];
            if (instruction->result != IR_NONE && live_in_block[instruction->result] == b + 1) {
                live_in_block[instruction->result] = 0;
            } else if (instruction->result != IR_NONE) {
                changed |= ir_is_pure(instruction);
                draft_drop_result(instruction);
            }
            if (instruction->unwind != IR_NONE)
                stamp_live_on_entry(draft, instruction->unwind, live_in_block, b + 1);
            stamp_operands(draft_operands(draft, instruction), instruction->operand_count, live_in_block, b + 1);
        }
    }
    return changed;
}

/* ---- Renumbering ---- */

/* The first and last point at which a register holds a value. */
typedef struct {
    uint32_t first, last;
} Span;

static void cover(Span *span, uint32_t point) {
    span->first = MIN(span->first, point);
    span->last = MAX(span->last, point);
}

static void cover_live_on_entry(const Draft *draft, Span *spans, uint32_t block, uint32_t point) {
    for (uint32_t i = 0; i < draft->blocks[block].live_count; i++)
        cover(&spans[draft->live[draft->blocks[block].first_live + i]], point);
}

static Span *find_spans(const Draft *draft) {
    Span *spans = ARENA_NEW(draft->scratch, Span, draft->register_count);
    for (uint32_t r = draft->input_count; r < draft->register_count; r++)
        spans[r].first = IR_NONE;
    for (uint32_t b = 0; b < draft->block_count; b++) {
        const IrBlock *block = &draft->blocks[b];
        uint32_t point = first_point(draft, b);
        cover_live_on_entry(draft, spans, b, point);
        for (uint32_t i = 0; i < block->instruction_count; i++, point++) {
            const IrInstruction *instruction = &draft->instructions[block->first_instruction + i];
            const IrOperand *operands = draft_operands(draft, instruction);
            for (uint32_t o = 0; o < instruction->operand_count; o++)
                if (operands[o].kind == IR_REGISTER)
                    cover(&spans[operands[o].value], point);
            if (instruction->result != IR_NONE)
                cover(&spans[instruction->result], point);
            if (instruction->unwind <= b)
                cover_live_on_entry(draft, spans, instruction->unwind, point);
        }
        if (block->operand.kind == IR_REGISTER)
            cover(&spans[block->operand.value], point);
        for (uint32_t i = 0; i < ir_next_count(block); i++)
            cover_live_on_entry(draft, spans, block->next[i], point);
    }
    return spans;
}

/* A linear scan. Inputs start first and so keep their numbers; a result never shares one with its own operands. */
static uint32_t *choose_numbers(Draft *draft) {
    const Span *spans = find_spans(draft);
    GroupEntry *events = ARENA_NEW(draft->scratch, GroupEntry, 2 * draft->register_count);
    uint32_t event_count = 0;
    for (uint32_t r = 0; r < draft->register_count; r++) {
        if (spans[r].first != IR_NONE) {
            events[event_count++] = (GroupEntry){2 * spans[r].first, r};
            events[event_count++] = (GroupEntry){(2 * spans[r].last) + 1, r};
        }
    }
    Groups sorted =
        groups_make(draft->scratch, events, event_count, 2 * (draft->instruction_count + draft->block_count));
    uint32_t *numbers = ARENA_NEW(draft->scratch, uint32_t, draft->register_count);
    bool *has_started = ARENA_NEW(draft->scratch, bool, draft->register_count);
    uint32_t *unused = ARENA_NEW(draft->scratch, uint32_t, draft->register_count);
    uint32_t unused_count = 0;
    draft->register_count = 0;
    for (uint32_t i = 0; i < event_count; i++) {
        uint32_t r = sorted.items[i];
        if (has_started[r])
            unused[unused_count++] = numbers[r];
        else
            numbers[r] = unused_count ? unused[--unused_count] : draft->register_count++;
        has_started[r] = true;
    }
    return numbers;
}

static void renumber_operands(IrOperand *operands, uint32_t count, const uint32_t *numbers) {
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].kind == IR_REGISTER)
            operands[i].value = numbers[operands[i].value];
}

static int compare_numbers(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void simplify_register_numbers(Draft *draft) {
    const uint32_t *numbers = choose_numbers(draft);
    for (IrInstruction *i = draft->instructions; i < draft->instructions + draft->instruction_count; i++) {
        renumber_operands(draft_operands(draft, i), i->operand_count, numbers);
        if (i->result != IR_NONE)
            i->result = numbers[i->result];
    }
    for (uint32_t i = 0; i < draft->live_count; i++)
        draft->live[i] = numbers[draft->live[i]];
    for (IrBlock *block = draft->blocks; block < draft->blocks + draft->block_count; block++) {
        renumber_operands(&block->operand, 1, numbers);
        qsort(draft->live + block->first_live, block->live_count, sizeof(uint32_t), compare_numbers);
    }
}
