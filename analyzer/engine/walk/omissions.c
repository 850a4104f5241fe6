#include "engine/walk/omissions.h"

#include "engine/walk/collect.h"
#include "engine/walk/conditions.h"
#include "engine/walk/effects.h"
#include "engine/walk/memory.h"

typedef struct {
    Fault fault;
    const Term *root;
    bool is_doubtful;
} Omission;

static void add_omission(Walk *walk, Omission omission) {
    if (!walk->omissions)
        walk->omissions = g_array_new(FALSE, FALSE, sizeof(Omission));
    omission.fault.entry = walk->function;
    g_array_append_val(walk->omissions, omission);
}

void omissions_check_object(Walk *walk, State *state, const Entry *life, Fault ending) {
    const Object *object = life->life.object;
    Term *root = life->term->root;
    bool is_reused = ending.cause == CAUSE_REUSED;
    if (!object || (object->flags & (OBJECT_PLACED | OBJECT_IN_ARENA)) != OBJECT_PLACED || !object->site ||
        (life->life.flags & (LIFE_DESTROYED | (is_reused ? 0 : LIFE_DECLARED))) || state->is_speculative ||
        !type_destructor_matters(object->type) || !(term_is(root, TERM_STORAGE) || root->is_outer))
        return;
    ending.rule = &rule_placement_no_destructor;
    ending.pointee = term_is(root, TERM_STORAGE) ? pointee_of(walk, state, entry_address(life), object)
                                                 : facts_pointee(&walk->engine->facts, (Pointee){.object = object});
    ending.earlier_calls = life->life.calls;
    bool is_exposed =
        (state_status(state, root) & STATUS_ESCAPED) || (root->is_outer && (walk->flags & SUMMARY_RUNS_UNKNOWN_CODE));
    ending.proviso = is_exposed ? PROVISO_NEVER_DESTROYED : PROVISO_NONE;
    add_omission(walk, (Omission){ending, root, (life->life.flags & LIFE_DOUBTFUL) != 0});
}

void omissions_check_objects(Walk *walk, State *state, const Term *root, Fault ending) {
    Span span = state_span(state, ENTRY_LIFE, root);
    bool any_live = false;
    for (uint32_t i = span.end; i-- > span.begin;) {
        Entry *life = &state->entries[i];
        omissions_check_object(walk, state, life, ending);
        bool is_live = !(life->life.flags & LIFE_DESTROYED);
        any_live |= is_live && type_destructor_matters(life->life.type);
        if (is_live)
            state_remove(state, life);
    }
    /* What the skipped destructor would have released is not a second finding. */
    if (any_live)
        memory_escape_contents(walk, state, root);
}

static bool is_lost(const Walk *walk, const State *state, const Term *root) {
    return term_is_in(root, STORAGE_HEAP) && !collect_is_marked(walk, root) &&
           state_find(state, ENTRY_STATUS, root, 0) &&
           !(state_status(state, root) & (STATUS_RELEASED | STATUS_ESCAPED | STATUS_SPOILED)) &&
           !condition_is_null(state, root);
}

/* A block that is lost only because its owner is, is not a second finding. In a cycle, the oldest is the owner. */
static bool has_lost_owner(const Walk *walk, const State *state, const Term *block, int depth) {
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        const Term *holder = entry->term->root;
        if (entry_kind(entry) != ENTRY_MEMORY || value_root(entry->memory.value) != block || holder == block)
            continue;
        if (term_is_in(holder, STORAGE_CONTAINER)
                ? depth < 2 && has_lost_owner(walk, state, holder, depth + 1)
                : is_lost(walk, state, holder) &&
                      (holder->id < block->id || depth > 0 || !has_lost_owner(walk, state, holder, 1)))
            return true;
    }
    return false;
}

static bool is_main(const Walk *walk) {
    return strcmp(walk->function->ir->name, "main") == 0;
}

/* `p = realloc(p, n)` loses the old block if it fails, on a path that has seen it fail or passes the null on. */
static void check_reallocated(Walk *walk, State *state, Entry *entry) {
    const Status *status = &entry->status;
    Term *old = entry->term, *heir = status->heir;
    bool has_failed = status->flags & STATUS_SURVIVED;
    if (!heir || !term_is(heir, TERM_STORAGE) || old->stamp == walk->stamp ||
        (status->flags & (STATUS_ESCAPED | STATUS_SPOILED | STATUS_DOUBTFUL)) || condition_is_null(state, old) ||
        term_storage(heir)->family->may_be_adopted)
        return;
    if (!has_failed && (state->registers[0].term != heir || heir->is_ever_used ||
                        condition_decide(walk, state, value_of(heir)) != ANSWER_UNKNOWN))
        return;
    bool is_overwritten = term_is(old, TERM_LOAD) && old->is_outer &&
                          state_find(state, ENTRY_MEMORY, old->key.left, old->key.left_offset);
    /* A caller need not hear of it again. */
    entry->status.flags |= is_overwritten && has_failed ? STATUS_SPOILED : 0;
    if (is_overwritten || term_is_in(old, STORAGE_HEAP))
        add_omission(walk, (Omission){{.rule = &rule_leak,
                                       .cause = CAUSE_FAILED_REALLOCATION,
                                       .pointee = pointee_of(walk, state, value_of(is_overwritten ? heir : old), NULL),
                                       .earlier = status->release->site,
                                       .end = walk_site(walk)},
                                      old,
                                      false});
}

static void check_block(Walk *walk, State *state, Entry *status, bool is_throwing) {
    Term *block = status->term;
    block->kin->is_ever_kept |= collect_is_marked(walk, block);
    check_reallocated(walk, state, status);
    if (!is_lost(walk, state, block) || term_storage(block)->family->may_be_adopted ||
        (status->status.flags & STATUS_SURVIVED))
        return;
    const Pointee *pointee =
        pointee_of(walk, state, value_moved(value_of(block), term_storage(block)->header_size), NULL);
    if ((pointee->object && (type_is_self_owned(pointee->object->type) || type_is_vague(pointee->object->type))) ||
        has_lost_owner(walk, state, block, 0))
        return;
    /* A program that gives up is about to end anyway. */
    bool gives_up =
        is_main(walk) && (state->is_out_of_memory || (!state->registers[0].term && state->registers[0].offset != 0));
    const Fault fault = {.rule = &rule_leak,
                         .pointee = pointee,
                         .end = is_throwing ? state->thrown_at : walk_site(walk),
                         .travels = status->status.travels,
                         .cause = is_throwing ? CAUSE_EXCEPTION : CAUSE_NONE};
    add_omission(walk, (Omission){fault, block, gives_up || (status->status.flags & STATUS_DOUBTFUL)});
}

static const Term *find_local_with_object(const State *state) {
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_LIFE && term_is_in(entry->term->root, STORAGE_STACK) &&
            !(entry->life.flags & LIFE_DESTROYED))
            return entry->term->root;
    }
    return NULL;
}

void omissions_check_exit(Walk *walk, State *state, bool is_throwing) {
    bool is_unlikely =
        is_throwing && (!state->thrown_at || (state->thrown_depth > 0 && state->is_throw_unlikely) || is_main(walk));
    if (is_unlikely || state->is_speculative || (walk->function->ir->flags & IR_FUNCTION_PATTERN))
        return;
    for (const Term *local; (local = find_local_with_object(state));)
        omissions_check_objects(
            walk, state, local,
            (Fault){.cause = CAUSE_SCOPE_ENDS, .end = is_throwing ? state->thrown_at : walk_site(walk)});
    for (uint32_t i = 0; i < state->count; i++)
        if (entry_kind(&state->entries[i]) == ENTRY_STATUS)
            check_block(walk, state, &state->entries[i], is_throwing);
}

void omissions_finish(Walk *walk) {
    g_autoptr(GArray) omissions = g_steal_pointer(&walk->omissions);
    for (guint i = 0; omissions && i < omissions->len; i++) {
        const Omission *omission = &g_array_index(omissions, Omission, i);
        bool is_ever_taken = omission->fault.rule == &rule_leak
                                 ? omission->root->kin->is_ever_kept
                                 : omission->root->is_ever_destroyed || (walk->flags & SUMMARY_DESTROYS_UNKNOWN);
        if (!omission->is_doubtful || !is_ever_taken)
            faults_add(walk->engine->faults, omission->fault);
    }
}
