/* Passes over the control-flow graph: removing needless blocks, and ordering the rest. */
#include "ir/shape.h"
#include "ir/simplify.h"

#include <string.h>

Groups groups_make(Arena *arena, const GroupEntry *entries, uint32_t entry_count, uint32_t key_count) {
    /* Counting two places ahead lets the filling leave each start where it belongs. */
    Groups groups = {ARENA_NEW(arena, uint32_t, key_count + 2), ARENA_NEW(arena, uint32_t, entry_count)};
    for (uint32_t i = 0; i < entry_count; i++)
        groups.starts[entries[i].key + 2]++;
    for (uint32_t key = 0; key < key_count; key++)
        groups.starts[key + 2] += groups.starts[key + 1];
    for (uint32_t i = 0; i < entry_count; i++)
        groups.items[groups.starts[entries[i].key + 1]++] = entries[i].item;
    return groups;
}

static Groups group_edges(const Draft *draft, bool by_target) {
    GroupEntry *edges = ARENA_NEW(draft->scratch, GroupEntry, (2 * draft->block_count) + draft->instruction_count);
    uint32_t count = 0;
    for (uint32_t b = 0; b < draft->block_count; b++) {
        const IrBlock *block = &draft->blocks[b];
        for (uint32_t i = 0; i < ir_next_count(block); i++)
            edges[count++] = (GroupEntry){b, block->next[i]};
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            uint32_t unwind = draft->instructions[block->first_instruction + i].unwind;
            if (unwind != IR_NONE)
                edges[count++] = (GroupEntry){b, unwind};
        }
    }
    for (uint32_t i = 0; by_target && i < count; i++)
        edges[i] = (GroupEntry){edges[i].item, edges[i].key};
    return groups_make(draft->scratch, edges, count, draft->block_count);
}

Groups draft_successors(const Draft *draft) {
    return group_edges(draft, false);
}

Groups draft_predecessors(const Draft *draft) {
    return group_edges(draft, true);
}

static uint32_t *new_block_map(const Draft *draft) {
    return memset(ARENA_NEW(draft->scratch, uint32_t, draft->block_count), UINT8_MAX,
                  sizeof(uint32_t) * draft->block_count);
}

static void redirect_edges(Draft *draft, const uint32_t *targets) {
    for (IrBlock *block = draft->blocks; block < draft->blocks + draft->block_count; block++)
        for (uint32_t i = 0; i < ir_next_count(block); i++)
            block->next[i] = targets[block->next[i]];
    for (IrInstruction *i = draft->instructions; i < draft->instructions + draft->instruction_count; i++)
        if (i->unwind != IR_NONE)
            i->unwind = targets[i->unwind];
}

/* ---- Removing blocks ---- */

static void drop_removed_instructions(Draft *draft) {
    for (IrBlock *block = draft->blocks; block < draft->blocks + draft->block_count; block++) {
        IrInstruction *instructions = draft->instructions + block->first_instruction;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < block->instruction_count; i++)
            if (instructions[i].opcode != IR_REMOVED)
                instructions[kept++] = instructions[i];
        block->instruction_count = kept;
    }
}

static bool is_bare(const IrBlock *block, IrExit exit) {
    return block->exit == exit && block->instruction_count == 0;
}

/* Where control that reaches each block first does something. A cycle of empty blocks stands for itself. */
static uint32_t *find_jump_targets(const Draft *draft) {
    uint32_t *targets = new_block_map(draft);
    uint32_t *path = ARENA_NEW(draft->scratch, uint32_t, draft->block_count);
    for (uint32_t start = draft->block_count; start-- > 0;) {
        uint32_t length = 0;
        uint32_t b = start;
        while (targets[b] == IR_NONE) {
            targets[b] = b;
            if (!is_bare(&draft->blocks[b], IR_JUMP))
                break;
            path[length++] = b;
            b = draft->blocks[b].next[0];
        }
        while (length)
            targets[path[--length]] = targets[b];
    }
    return targets;
}

static void skip_empty_blocks(Draft *draft) {
    redirect_edges(draft, find_jump_targets(draft));
    for (IrBlock *block = draft->blocks; block < draft->blocks + draft->block_count; block++) {
        if (block->exit == IR_BRANCH && block->next[0] == block->next[1]) {
            block->exit = IR_JUMP;
            block->next[1] = IR_NONE;
            block->operand = (IrOperand){0};
        }
        if (block->exit == IR_THROW && block->next[0] != IR_NONE && is_bare(&draft->blocks[block->next[0]], IR_RESUME))
            block->next[0] = IR_NONE;
    }
    for (IrInstruction *i = draft->instructions; i < draft->instructions + draft->instruction_count; i++)
        if (i->unwind != IR_NONE && is_bare(&draft->blocks[i->unwind], IR_RESUME))
            i->unwind = IR_NONE;
}

/* A depth-first walk from the entry. */
typedef struct {
    Groups successors;
    uint32_t *preorder;     /* the reachable blocks */
    uint32_t *first, *last; /* per block: the places in `preorder` of itself and of its last descendant */
    uint32_t count;
} Walk;

static Walk walk_blocks(const Draft *draft) {
    Walk walk = {draft_successors(draft), new_block_map(draft), new_block_map(draft), new_block_map(draft), 0};
    uint32_t *next_edge = arena_copy(draft->scratch, walk.successors.starts, sizeof(uint32_t) * draft->block_count);
    uint32_t *stack = ARENA_NEW(draft->scratch, uint32_t, draft->block_count);
    uint32_t depth = 0;
    stack[depth++] = draft->entry;
    while (depth) {
        uint32_t b = stack[depth - 1];
        if (walk.first[b] == IR_NONE) {
            walk.first[b] = walk.count;
            walk.preorder[walk.count++] = b;
        }
        if (next_edge[b] == walk.successors.starts[b + 1]) {
            walk.last[b] = walk.count - 1;
            depth--;
            continue;
        }
        uint32_t next = walk.successors.items[next_edge[b]++];
        if (walk.first[next] == IR_NONE)
            stack[depth++] = next;
    }
    return walk;
}

/* Rewrites the draft as the blocks of `order`. Each takes in the `absorbed` blocks that it jumps to. */
static void rearrange(Draft *draft, const uint32_t *order, uint32_t count, const bool *absorbed) {
    uint32_t *numbers = new_block_map(draft);
    IrBlock *blocks = ARENA_NEW(draft->scratch, IrBlock, count);
    uint32_t total = 0;
    for (uint32_t b = 0; b < draft->block_count; b++)
        total += draft->blocks[b].instruction_count;
    IrInstruction *instructions = ARENA_NEW(draft->scratch, IrInstruction, total);
    uint32_t block_count = 0;
    uint32_t instruction_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (absorbed && absorbed[order[i]])
            continue;
        uint32_t first = instruction_count;
        const IrBlock *part = &draft->blocks[order[i]];
        for (;; part = &draft->blocks[part->next[0]]) {
            memcpy(instructions + instruction_count, draft->instructions + part->first_instruction,
                   sizeof(IrInstruction) * part->instruction_count);
            instruction_count += part->instruction_count;
            if (!absorbed || part->exit != IR_JUMP || !absorbed[part->next[0]])
                break;
        }
        blocks[block_count] = *part;
        blocks[block_count].first_instruction = first;
        blocks[block_count].instruction_count = instruction_count - first;
        numbers[order[i]] = block_count++;
    }
    draft->blocks = blocks;
    draft->block_count = block_count;
    draft->instructions = instructions;
    draft->instruction_count = instruction_count;
    draft->entry = 0;
    redirect_edges(draft, numbers);
}

void simplify_flow(Draft *draft) {
    drop_removed_instructions(draft);
    if (draft->block_count == 1) {
        draft->instruction_count = draft->blocks[0].instruction_count;
        return;
    }
    skip_empty_blocks(draft);
    Walk walk = walk_blocks(draft);
    uint32_t *edges_in = ARENA_NEW(draft->scratch, uint32_t, draft->block_count);
    for (uint32_t i = 0; i < walk.count; i++)
        for (uint32_t e = walk.successors.starts[walk.preorder[i]]; e < walk.successors.starts[walk.preorder[i] + 1];
             e++)
            edges_in[walk.successors.items[e]]++;
    bool *absorbed = ARENA_NEW(draft->scratch, bool, draft->block_count);
    for (uint32_t i = 0; i < walk.count; i++) {
        const IrBlock *block = &draft->blocks[walk.preorder[i]];
        if (block->exit == IR_JUMP && edges_in[block->next[0]] == 1)
            absorbed[block->next[0]] = true;
    }
    rearrange(draft, walk.preorder, walk.count, absorbed);
}

/* ---- Ordering blocks ---- */

static bool is_ancestor(const Walk *walk, uint32_t ancestor, uint32_t block) {
    return walk->first[ancestor] <= walk->first[block] && walk->first[block] <= walk->last[ancestor];
}

/* The head of the outermost loop found so far around a block, or the block itself. */
static uint32_t outermost_head(uint32_t *merged_into, uint32_t block) {
    while (merged_into[block] != IR_NONE) {
        uint32_t parent = merged_into[block];
        if (merged_into[parent] != IR_NONE)
            merged_into[block] = merged_into[parent];
        block = parent;
    }
    return block;
}

/* How many loops stand around each block, where a loop's head counts as outside it. Loops are found from the inside
 * out by walking backwards from their closing edges (Tarjan); edges into the middle of a loop are ignored. */
static uint32_t *find_loop_depths(const Draft *draft, const Walk *walk) {
    Groups predecessors = draft_predecessors(draft);
    uint32_t *heads = new_block_map(draft);
    uint32_t *merged_into = new_block_map(draft);
    uint32_t *pending = ARENA_NEW(draft->scratch, uint32_t, draft->block_count);
    for (uint32_t i = walk->count; i-- > 0;) {
        uint32_t head = walk->preorder[i];
        uint32_t pending_count = 0;
        pending[pending_count++] = head;
        while (pending_count) {
            uint32_t b = pending[--pending_count];
            for (uint32_t e = predecessors.starts[b]; e < predecessors.starts[b + 1]; e++) {
                uint32_t member = outermost_head(merged_into, predecessors.items[e]);
                if (member != head && is_ancestor(walk, head, member)) {
                    heads[member] = merged_into[member] = head;
                    pending[pending_count++] = member;
                }
            }
        }
    }
    uint32_t *depths = ARENA_NEW(draft->scratch, uint32_t, draft->block_count);
    for (uint32_t i = 0; i < walk->count; i++) {
        uint32_t b = walk->preorder[i];
        depths[b] = heads[b] == IR_NONE ? 0 : depths[heads[b]] + 1;
    }
    return depths;
}

/* A topological sort of the edges that close no loop, which always takes a deepest block among those that are ready. */
void simplify_order(Draft *draft) {
    if (draft->block_count <= 2)
        return;
    Walk walk = walk_blocks(draft);
    const Groups *successors = &walk.successors;
    uint32_t *depths = find_loop_depths(draft, &walk);
    uint32_t *awaited = ARENA_NEW(draft->scratch, uint32_t, draft->block_count);
    for (uint32_t b = 0; b < draft->block_count; b++)
        for (uint32_t e = successors->starts[b]; e < successors->starts[b + 1]; e++)
            awaited[successors->items[e]] += !is_ancestor(&walk, successors->items[e], b);

    uint32_t *order = new_block_map(draft);
    uint32_t *ready = new_block_map(draft); /* per depth, the top of a stack that `below` links */
    uint32_t *below = new_block_map(draft);
    uint32_t depth = 0;
    ready[0] = draft->entry;
    for (uint32_t count = 0; count < draft->block_count; count++) {
        while (ready[depth] == IR_NONE)
            depth--;
        uint32_t b = order[count] = ready[depth];
        ready[depth] = below[b];
        for (uint32_t e = successors->starts[b + 1]; e-- > successors->starts[b];) {
            uint32_t next = successors->items[e];
            if (is_ancestor(&walk, next, b) || --awaited[next])
                continue;
            below[next] = ready[depths[next]];
            ready[depths[next]] = next;
            depth = MAX(depth, depths[next]);
        }
    }
    rearrange(draft, order, draft->block_count, NULL);
}
