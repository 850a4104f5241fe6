#include "engine/walk/effects.h"

#include "engine/walk/conditions.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"
#include "engine/walk/placement.h"
#include "engine/walk/tags.h"

enum { MOST_EFFECTS = 32, MOST_VARIANTS = 2, DEEPEST_RELEASE = 4, DEEPEST_FLOW = 2 };

/* A release met by a known pointer, at one instruction. */
typedef struct {
    Fault fault; /* with no rule if the two fit */
    const IrInstruction *instruction;
    uint32_t guards;
    bool is_guarded, is_of_member;
} Verdict;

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

bool effect_is_guarded(const Effect *effect) {
    bool is_guarded = effect->guards & GUARD_HIDDEN;
    for (uint32_t i = 0; i < effect->condition_count; i++)
        is_guarded |= effect->conditions[i].is_guard;
    return is_guarded;
}

static void add_condition(Effect *effect, Condition condition) {
    if (effect->condition_count < MOST_CONDITIONS)
        effect->conditions[effect->condition_count++] = condition;
    else
        effect->guards |= GUARD_MURKY_TO_CALLERS | (condition.is_guard ? GUARD_HIDDEN : 0);
}

static bool compares_pointer(const Term *tested, const Term *pointer) {
    return term_is(tested, TERM_SUM) && (tested->key.left == pointer || tested->key.right == pointer);
}

static void add_fact(const Walk *walk, const State *state, const Entry *entry, Effect *effect) {
    const Term *tested = entry->term->key.left;
    bool is_open = entry->fact.closes_at > walk->block;
    bool is_selective = state->guards.settled > walk->block;
    /* A test that has ended can still be why this path holds this pointer, or came this way. */
    if (!is_open && walk->is_uniform && !is_selective)
        return;
    if (test_is_null_test(entry->term, value_root(effect->value)) || term_is_in(tested, STORAGE_HEAP))
        return;
    /* A loop that runs up to a sentinel keeps it from the release. */
    bool is_guard = (!entry->fact.is_loop_test || (is_open && compares_pointer(tested, effect->value.term))) &&
                    (is_open || is_selective);
    if (is_guard && is_open && entry->fact.is_contested)
        effect->guards |= GUARD_CONTESTED;
    if (is_guard && is_open && (tested->traits & TRAIT_BLURRED))
        effect->guards |= GUARD_MURKY;
    if (tested->traits & (TRAIT_INPUT | TRAIT_READS_MEMORY))
        add_condition(effect, (Condition){entry->term, entry->fact.truth, is_guard});
    else if (is_guard)
        effect->guards |= GUARD_HIDDEN | ((tested->traits & TRAIT_MURKY) ? GUARD_MURKY_TO_CALLERS : 0);
}

static void add_path_conditions(const Walk *walk, const State *state, Effect *effect) {
    for (uint32_t i = 0; i < state->count; i++)
        if (entry_kind(&state->entries[i]) == ENTRY_FACT)
            add_fact(walk, state, &state->entries[i], effect);
    const PastGuards *past = &state->guards;
    effect->guards |= past->hidden > walk->block ? GUARD_HIDDEN : 0;
    effect->guards |= past->murky > walk->block ? GUARD_MURKY_TO_CALLERS : 0;
    effect->guards |= past->blurred > walk->block ? GUARD_MURKY : 0;
    effect->guards |= past->contested > walk->block ? GUARD_CONTESTED : 0;
}

static bool has_condition(const Effect *effect, Condition condition) {
    for (uint32_t i = 0; i < effect->condition_count; i++)
        if (effect->conditions[i].test == condition.test && effect->conditions[i].truth == condition.truth)
            return true;
    return false;
}

static uint32_t count_unshared(const Effect *of, const Effect *other, bool *is_opposite) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < of->condition_count; i++) {
        if (has_condition(other, of->conditions[i]))
            continue;
        count++;
        *is_opposite = has_condition(other, (Condition){of->conditions[i].test, !of->conditions[i].truth, false});
    }
    return count;
}

static void keep_shared_conditions(Effect *kept, const Effect *other, bool is_exact) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < kept->condition_count; i++) {
        if (has_condition(other, kept->conditions[i]))
            kept->conditions[count++] = kept->conditions[i];
        else if (!is_exact)
            kept->guards |= GUARD_MURKY_TO_CALLERS | (kept->conditions[i].is_guard ? GUARD_HIDDEN : 0);
    }
    kept->condition_count = count;
}

static bool same_act(const Effect *a, const Effect *b) {
    return a->kind == b->kind && value_same(a->value, b->value) && a->release == b->release && a->object == b->object &&
           a->type == b->type && value_same(a->target, b->target) && a->target.place == b->target.place &&
           a->value.place == b->value.place;
}

static void export_effect(Walk *walk, const Effect *effect) {
    Effect *last = NULL;
    uint32_t variants = 0;
    for (guint i = 0; i < walk->effects->len; i++) {
        Effect *kept = &g_array_index(walk->effects, Effect, i);
        if (!same_act(kept, effect))
            continue;
        bool is_opposite = false;
        uint32_t only_kept = count_unshared(kept, effect, &is_opposite);
        uint32_t only_new = count_unshared(effect, kept, &is_opposite);
        if (only_kept == 0 || only_new == 0 || (only_kept == 1 && only_new == 1 && is_opposite)) {
            kept->guards = only_new == 0 && only_kept > 0 ? effect->guards
                           : only_new == 0                ? kept->guards & effect->guards
                                                          : kept->guards;
            keep_shared_conditions(kept, effect, true);
            return;
        }
        last = kept;
        variants++;
    }
    /* What happens to a parameter itself has no other way to reach the cells. */
    bool is_needed = term_is(value_root(effect->value), TERM_PARAMETER);
    uint32_t most = effect->kind == EFFECT_FLOW && !is_needed ? MOST_EFFECTS / 4 : MOST_EFFECTS;
    if (variants >= MOST_VARIANTS)
        keep_shared_conditions(last, effect, false);
    else if (walk->effects->len < (is_needed ? 4 * most : most))
        g_array_append_val(walk->effects, *effect);
}

static void add_verdict(Walk *walk, const Effect *effect, Fault fault) {
    if (!walk->verdicts)
        walk->verdicts = g_array_new(FALSE, FALSE, sizeof(Verdict));
    const Verdict verdict = {fault, walk->instruction, effect->guards, effect_is_guarded(effect),
                             effect->reader != NULL};
    g_array_append_val(walk->verdicts, verdict);
}

/* Whether a global's value chose this, which the callers may have set. */
static bool depends_on_global(const Walk *walk, const Effect *effect) {
    for (uint32_t i = 0; i < effect->condition_count; i++) {
        const Term *tested = effect->conditions[i].test->key.left;
        if (term_is(tested, TERM_LOAD) && tested->is_outer && term_is_in(tested->key.left, STORAGE_STATIC) &&
            !walk->function->is_model)
            return true;
    }
    return false;
}

static void judge_release(Walk *walk, State *state, const Effect *effect) {
    Term *root = effect->value.term->root;
    const Release *release = effect->release;
    if (state_status(state, root) & STATUS_SPOILED)
        return;
    const Pointee *pointee = pointee_of(walk, state, effect->value, NULL);
    if (!pointee->storage)
        return;
    const Rule *rule = faults_judge(walk->program, pointee, release);
    bool is_for_callers = rule && root->is_outer && depends_on_global(walk, effect);
    add_verdict(walk, effect,
                (Fault){.rule = rule,
                        .pointee = pointee,
                        .release = release,
                        .end = release->site,
                        .travels = effect->value.travels,
                        .calls = effect->calls,
                        .entry = walk->function,
                        .proviso = is_for_callers ? PROVISO_NEVER_CALLED : PROVISO_NONE});
    if (is_for_callers)
        export_effect(walk, effect);
    if (rule) {
        life_spoil(walk, state, root);
        return;
    }
    faults_note_fit(walk->engine->faults, pointee, release);
    bool is_promised = (release->flags & RELEASE_BY_OWNER) || (effect->guards & GUARD_PROMISED);
    if (is_promised && (!release->type || type_has(release->type, IR_TYPE_CHARACTER)))
        g_hash_table_insert(walk->engine->faults->handed_over, (gpointer)pointee->storage, (gpointer)release);
}

static bool reads_memory(const Effect *effect) {
    bool reads = effect->guards & (GUARD_MURKY | GUARD_MURKY_TO_CALLERS);
    for (uint32_t i = 0; i < effect->condition_count; i++)
        reads |= effect->conditions[i].is_guard && (effect->conditions[i].test->traits & TRAIT_READS_MEMORY);
    return reads;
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
        sink.flags |= FLOW_GUARDED | (reads_memory(effect) ? FLOW_FLAGGED : 0);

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
        judge_release(walk, state, effect);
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
        export_effect(walk, effect);
}

static void flow_known_pointer(Walk *walk, Effect *effect, const Pointee *pointee, CellId cell) {
    effect->object = pointee->object;
    if (pointee->storage &&
        (pointee->storage->kind == STORAGE_CONTAINER || (!pointee_site(pointee) && !effect->value.travels)))
        return;
    Holder holder = holder_of(walk, effect->target.term, effect->target.place);
    Seed *seed =
        cells_seed(walk->engine->cells, (Seed){.pointee = pointee,
                                               .writer = walk->function,
                                               .cell = cell,
                                               .holder = holder.type,
                                               .flags = (effect_is_guarded(effect) ? FLOW_GUARDED : 0) | holder.flags,
                                               .travels = effect->value.travels});
    if (walk_cell(walk, cell)->type && !g_ptr_array_find(walk->seeds, seed, NULL) && walk->seeds->len < MOST_EFFECTS)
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
            add_verdict(walk, effect, (Fault){.pointee = pointee});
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
    export_effect(walk, effect);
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
    add_path_conditions(walk, state, effect);
    effect->guards |= walk->is_callee_bound ? GUARD_CHOSEN : 0;
    effect->guards |= walk->instruction && (walk->instruction->flags & IR_HAND_OVER) ? GUARD_PROMISED : 0;
    if (effect->kind == EFFECT_RELEASE)
        happen_release(walk, state, effect);
    else if (effect->kind == EFFECT_FLOW)
        happen_flow(walk, state, effect);
    else if (placement_happen(walk, state, effect) && root->is_outer && !term_is(root, TERM_STORAGE) &&
             root->loads <= DEEPEST_RELEASE)
        export_effect(walk, effect);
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

/* Whether the guard on a misfit may be what sorts the pointers that come to it from their releases. */
static bool is_sorted_by_guard(const GArray *verdicts, const Verdict *misfit) {
    for (guint i = 0; i < verdicts->len && misfit->is_guarded; i++) {
        const Verdict *other = &g_array_index(verdicts, Verdict, i);
        if (other->fault.rule || other->instruction != misfit->instruction)
            continue;
        if (other->fault.end == misfit->fault.end && (misfit->guards & GUARD_CONTESTED))
            return true;
        if (other->fault.pointee == misfit->fault.pointee && other->is_guarded && (misfit->guards & GUARD_MURKY))
            return true;
    }
    return false;
}

static bool outcome_has(const State *outcome, const Effect *effect) {
    for (uint32_t i = 0; i < effect->condition_count; i++) {
        const Entry *fact = state_find(outcome, ENTRY_FACT, effect->conditions[i].test, 0);
        if (fact && fact->fact.truth != effect->conditions[i].truth)
            return true;
    }
    const Entry *entry = effect->kind == EFFECT_RELEASE
                             ? state_find(outcome, ENTRY_STATUS, effect->value.term, 0)
                             : state_find(outcome, ENTRY_LIFE, effect->value.term, effect->value.offset);
    if (!entry)
        return condition_is_null(outcome, effect->value.term->root);
    return effect->kind == EFFECT_PLACE ? entry->life.object == effect->object
                                        : (entry->status.flags & STATUS_RELEASED) != 0;
}

/* Whether every way through the function that meets its conditions does this, and nothing else of the kind with that
 * pointer. */
static bool is_inevitable(const Walk *walk, const Effect *effect) {
    bool is = (effect->kind == EFFECT_RELEASE || effect->kind == EFFECT_PLACE) && walk->returned.count > 0;
    for (uint32_t i = 0; i < walk->returned.count && is; i++)
        is = outcome_has(walk->returned.states[i], effect);
    for (guint i = 0; i < walk->effects->len && is; i++) {
        const Effect *other = &g_array_index(walk->effects, Effect, i);
        is = other->kind != effect->kind || !value_same(other->value, effect->value) || same_act(other, effect);
    }
    return is;
}

/* A store in a local variable that the walk never lost track of. */
static bool is_dead_end(const Walk *walk, const Effect *effect) {
    const Cell *cell = walk_cell(walk, effect->target.place);
    return effect->kind == EFFECT_FLOW && !effect->target.term && cell->kind == CELL_CONTENTS && cell->is_in_locals &&
           !cell->is_read && !cell->contents;
}

void effects_finish(Walk *walk) {
    for (guint i = walk->effects->len; i-- > 0;)
        if (is_dead_end(walk, &g_array_index(walk->effects, Effect, i)))
            g_array_remove_index(walk->effects, i);
    for (guint i = 0; i < walk->effects->len; i++) {
        Effect *effect = &g_array_index(walk->effects, Effect, i);
        if ((effect->guards & ~(uint32_t)(GUARD_PROMISED | GUARD_CHOSEN)) && is_inevitable(walk, effect))
            effect->guards &= GUARD_PROMISED | GUARD_CHOSEN;
    }
    g_autoptr(GArray) verdicts = g_steal_pointer(&walk->verdicts);
    for (guint i = 0; verdicts && i < verdicts->len; i++) {
        Verdict *verdict = &g_array_index(verdicts, Verdict, i);
        if (!verdict->fault.rule || is_sorted_by_guard(verdicts, verdict))
            continue;
        const Pointee *pointee = verdict->fault.pointee;
        if (verdict->guards & GUARD_MURKY) {
            /* A guard is the usual way to keep a borrowed pointer from a release. */
            if (pointee->storage->kind != STORAGE_HEAP || verdict->fault.rule == &rule_offset_free)
                continue;
            verdict->fault.proviso = verdict->is_of_member ? PROVISO_ENDS_NEVER_FIT : PROVISO_SITE_NEVER_FITS;
        }
        faults_add(walk->engine->faults, verdict->fault);
    }
}
