#include "engine/walk/effects.h"

#include "engine/walk/conditions.h"
#include "engine/walk/guards.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"
#include "engine/walk/pending.h"
#include "engine/walk/placement.h"
#include "engine/walk/tags.h"
#include "engine/walk/verdicts.h"

enum { MOST_WATCHED_SEEDS = 32, DEEPEST_RELEASE = 4, DEEPEST_FLOW = 2 };

const Pointee *pointee_of(Walk *walk, const State *state, Value value, const Object *object) {
    Term *root = value.term->root;
    if (term_is(root, TERM_FUNCTION))
        return facts_pointee(&walk->engine->facts, (Pointee){.function = (Function *)root->key.subject});
    Pointee pointee = {
        .storage = term_storage(root),
        .object = object ? object : life_object_at(state, value),
        .size = MAX(root->key.left_offset, 0),
        .has_extra_bytes = root->key.left && root->key.left_offset > 0,
    };
    Range range = condition_range(state, value_add(&walk->terms, value, value_of(root), -1, walk_instance(walk, 0)));
    if (range.low == range.high) {
        pointee.offset = range.low;
    } else {
        pointee.offset_kind = range.low > 0 || range.high < 0 ? OFFSET_NOT_ZERO : OFFSET_UNKNOWN;
        pointee.offset = range.low > 0 ? range.low : range.high < 0 ? range.high : 0;
    }
    return facts_pointee(&walk->engine->facts, pointee);
}

static bool can_come_from_a_cell(const Term *root) {
    return root->key.kind <= TERM_LOAD || (term_is(root, TERM_OPAQUE) && root->node);
}

/* The object that an address is a member of, or behind a member of. */
typedef struct {
    const Type *type;
    uint32_t flags;
} Holder;

static Holder holder_of(const Walk *walk, const Term *base, CellId member) {
    if (!base)
        return (Holder){0};
    const Term *root = base->root;
    if (!member && term_is(root, TERM_LOAD) && root->key.cell)
        return holder_of(walk, root->key.left, root->key.cell);
    const Type *owner = walk_cell(walk, member)->owner, *type = owner ? memory_pointee_type(walk, root) : NULL;
    Holder holder = {type && type_derives_from(type, owner, NULL) ? type : NULL, 0};
    if (term_is(root, TERM_PARAMETER))
        holder.flags = walk_is_this(walk, root) ? FLOW_INVARIANT | FLOW_OWN : FLOW_INTO_INPUT;
    else if (term_is_in(root, STORAGE_HEAP) || term_is_in(root, STORAGE_STATIC))
        holder.flags = FLOW_INVARIANT;
    return holder;
}

static void add_sink(Walk *walk, Effect *effect) {
    Term *pointer = effect->value.term;
    Holder holder = term_is(pointer, TERM_LOAD) ? holder_of(walk, pointer->key.left, pointer->key.cell) : (Holder){0};
    if (!effect->reader && (holder.flags & FLOW_OWN))
        effect->reader = walk->function;
    const Function *reader = effect->reader ? effect->reader : walk->function;
    bool is_for_another = reader != walk->function &&
                          ((reader->ir->flags & IR_FUNCTION_PUBLIC) || reader->ir->owner != walk->function->ir->owner);
    Sink sink = {.cell = term_node(&walk->terms, pointer),
                 .release = effect->release,
                 .offset = effect->value.offset,
                 .flags = (holder.flags & FLOW_OWN) | (is_for_another ? FLOW_BY_CALLER : 0) |
                          ((effect->guards & GUARD_CHOSEN) ? FLOW_CHOSEN : 0),
                 .required = tags_required(walk, effect),
                 .holder = holder.type,
                 .function = walk->function,
                 .calls = effect->calls,
                 .value = pointer->hash,
                 .guards = tags_of_guards(walk, effect)};
    if (effect_is_guarded(effect))
        sink.flags |= FLOW_GUARDED | (guards_read_memory(effect) ? FLOW_FLAGGED : 0);

    cells_sink(walk->engine->cells, sink);
}

static void happen_release(Walk *walk, State *state, Effect *effect) {
    Term *root = effect->value.term->root;
    Release release = *effect->release;
    if (!effect->target.term && effect->target.offset > 0)
        release.size = effect->target.offset;
    if (term_is(effect->value.term, TERM_PARAMETER) && effect->value.offset < 0 && !release.type && !release.unwrapper)
        release.unwrapper = walk->function;
    effect->release = facts_release(&walk->engine->facts, release);
    if (term_is_concrete(root)) {
        verdicts_judge(walk, state, effect);
        return;
    }
    if (effect->value.term == root && can_come_from_a_cell(root) && release.site) {
        add_sink(walk, effect);
    }
    /* To its callers, the function that undoes a header is the release. */
    if (release.unwrapper == walk->function) {
        release.site = NULL;
        effect->release = facts_release(&walk->engine->facts, release);
        effect->calls = NULL;
    }
    if (root->is_outer && root->loads <= DEEPEST_RELEASE)
        pending_add(walk, effect);
}

static void flow_known_pointer(Walk *walk, Effect *effect, const Pointee *pointee, CellId cell) {
    effect->object = pointee->object;
    if (pointee->storage &&
        (pointee->storage->kind == STORAGE_CONTAINER || (!pointee_site(pointee) && !effect->value.travels)))
        return;
    Holder holder = holder_of(walk, effect->target.term, effect->target.place);
    if (pointee->storage && pointee->storage->kind == STORAGE_STATIC && guards_read_global(walk, effect))
        holder.flags |= FLOW_WEAK;
    Seed *seed =
        cells_seed(walk->engine->cells, (Seed){.pointee = pointee,
                                               .writer = walk->function,
                                               .cell = cell,
                                               .holder = holder.type,
                                               .flags = (effect_is_guarded(effect) ? FLOW_GUARDED : 0) | holder.flags,
                                               .travels = effect->value.travels});
    /* Elements are not watched to the end, and are seldom only lent. */
    seed->is_lasting |= walk_cell(walk, cell)->kind == CELL_CONTENTS && holder.type;
    if (walk_cell(walk, cell)->type && !g_ptr_array_find(walk->seeds, seed, NULL) &&
        walk->seeds->len < MOST_WATCHED_SEEDS)
        g_ptr_array_add(walk->seeds, seed);
}

static void happen_flow(Walk *walk, State *state, Effect *effect) {
    Cells *cells = walk->engine->cells;
    Value value = effect->value;
    Term *root = value.term->root;
    CellId cell = value_place(&walk->terms, effect->target);
    if (!cell || (!term_is_concrete(root) && !can_come_from_a_cell(root)))
        return;
    /* Whoever reads this cell can reach what the pointer points to. */
    const Storage *storage = term_storage(root);
    if (value.place || (storage && storage->kind != STORAGE_LITERAL))
        cells_address(cells, (Address){cell, value_place(&walk->terms, value)});
    walk_cell(walk, cell)->is_in_locals |= term_is_in(value_root(effect->target), STORAGE_STACK);
    bool is_same_cell = false;
    const Pointee *pointee = term_is_concrete(root) ? pointee_of(walk, state, value, effect->object)
                                                    : placement_member_buffer(walk, state, value);
    if (pointee) {
        flow_known_pointer(walk, effect, pointee, cell);
        /* A call that cannot be followed may be the release that a guard chooses instead. */
        if (effect->is_replayed && walk_cell(walk, cell)->kind == CELL_PASSAGE && term_is_in(root, STORAGE_HEAP) &&
            effect->condition_count > 0 && !(effect->guards & GUARD_HIDDEN))
            verdicts_add(walk, effect, (Fault){.pointee = pointee});
    } else if (!value.place) {
        bool is_shifted = value.term != root || value.offset != 0;
        is_same_cell = term_node(&walk->terms, root) == cell;
        cells_edge(cells,
                   (Edge){.from = term_node(&walk->terms, root),
                          .to = cell,
                          .flags = (is_shifted ? FLOW_SHIFTED : 0) | (effect_is_guarded(effect) ? FLOW_GUARDED : 0),
                          .required = walk_cell(walk, cell)->kind == CELL_PASSAGE ? tags_required(walk, effect) : NULL,
                          .travels = value.travels});
    }
    const Term *target = value_root(effect->target);
    bool is_target_open = target && target->is_outer && !effect->target.place && !term_is(target, TERM_STORAGE);
    bool is_value_open = root->is_outer && !storage && root->loads <= DEEPEST_FLOW && !is_same_cell;
    if (!is_target_open && !is_value_open)
        return;
    /* Each call has a block of its own, but the cell of a field or local is one for all. */
    bool is_fresh_block =
        !effect->target.place && (term_is_in(target, STORAGE_HEAP) || term_is_in(target, STORAGE_CONTAINER));
    if (!is_fresh_block && !(target && target->is_outer))
        effect->target = (Value){.place = cell};
    pending_add(walk, effect);
}

/* A template's own body does not show whether a variable is passed by value or by reference. */
static bool may_be_a_value(const Walk *walk, const Term *root) {
    const Storage *storage = term_storage(root);
    return (walk->function->ir->flags & IR_FUNCTION_PATTERN) && storage && storage->type &&
           !type_is_aggregate(storage->type);
}

void effect_happen(Walk *walk, State *state, Effect *effect) {
    Term *root = value_root(effect->value);
    if (!root || condition_is_null(state, root) || may_be_a_value(walk, root))
        return;
    guards_add_path(walk, state, effect);
    effect->guards |= walk->is_callee_bound ? GUARD_CHOSEN : 0;
    effect->guards |= walk->instruction && (walk->instruction->flags & IR_HAND_OVER) ? GUARD_PROMISED : 0;
    if (effect->kind == EFFECT_RELEASE)
        happen_release(walk, state, effect);
    else if (effect->kind == EFFECT_FLOW)
        happen_flow(walk, state, effect);
    else if (placement_happen(walk, state, effect) && root->is_outer && !term_is(root, TERM_STORAGE) &&
             root->loads <= DEEPEST_RELEASE)
        pending_add(walk, effect);
}

static bool may_point(Value value) {
    return value_is_pointer(value) || (term_has_hint(value.term, HINT_WIDE) && value.offset == 0);
}

void effect_store(Walk *walk, State *state, Value address, Value value, int64_t size) {
    if (size >= walk->program->pointer_size && may_point(value)) {
        const char *name = walk_cell(walk, term_is_in(address.term, STORAGE_STATIC) ? value_place(&walk->terms, address)
                                                                                    : address.place)
                               ->name;
        if (name || (!term_is_in(value_root(address), STORAGE_STACK) && !term_is(address.term, TERM_PARAMETER)))
            value.travels = trail_add(&walk->engine->facts, value.travels, STEP_STORED, walk_site(walk), name);
        effect_happen(walk, state, &(Effect){.kind = EFFECT_FLOW, .value = value, .target = address});
    }
    memory_store(walk, state, address, value);
}

void effect_pass(Walk *walk, State *state, Value value, CellId cell) {
    if (may_point(value))
        effect_happen(walk, state, &(Effect){.kind = EFFECT_FLOW, .value = value, .target.place = cell});
}

void effect_merge(Walk *walk, State *state, Value value, CellId cell) {
    if (may_point(value))
        effect_happen(walk, state,
                      &(Effect){.kind = EFFECT_FLOW, .guards = GUARD_HIDDEN, .value = value, .target.place = cell});
}
