#include "engine/walk/apply.h"

#include "engine/walk/conditions.h"
#include "engine/walk/doubt.h"
#include "engine/walk/effects.h"
#include "engine/walk/guards.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"
#include "engine/walk/tags.h"

enum { MOST_OUTCOMES = 32, DEEPEST_THROW = 2, MOST_WORK_FOR_VALUES = 200, MOST_WORK_FOR_FATES = 1000 };

static Value translate_test(const Translation *translation, Term *test) {
    return translate_value(translation, value_of(test));
}

static bool contradicts(Answer answer, bool truth) {
    return answer != ANSWER_UNKNOWN && (answer == ANSWER_YES) != truth;
}

static bool assumes_null_member(const State *state, Value test) {
    const Term *tested = term_is(test.term, TERM_TEST) ? test.term->key.left : NULL;
    return term_is(tested, TERM_LOAD) && term_has_hint(tested, HINT_POINTER) && condition_is_null(state, tested);
}

/* Keeps the conditions that the path leaves open; gives false if it rules one out. */
static bool translate_conditions(const Translation *translation, const State *state, const Effect *from, Effect *to) {
    Walk *walk = translation->walk;
    to->guards = (from->guards & (GUARD_HIDDEN | GUARD_PROMISED | GUARD_CHOSEN)) |
                 ((from->guards & (GUARD_MURKY | GUARD_MURKY_TO_CALLERS)) ? GUARD_MURKY : 0);
    for (uint32_t i = 0; i < from->condition_count; i++) {
        Value test = translate_test(translation, from->conditions[i].test);
        Answer answer = condition_decide(walk, state, test);
        if (contradicts(answer, from->conditions[i].truth))
            return false;
        /* That a member is null was only assumed, at some callee's defensive test. */
        if (answer != ANSWER_UNKNOWN && from->reader && from->conditions[i].is_guard &&
            assumes_null_member(state, test))
            to->guards |= GUARD_MURKY;
        if (answer != ANSWER_UNKNOWN)
            continue;
        Condition open = condition_of(walk, test, from->conditions[i].truth);
        if (term_is_in(open.test->key.left, STORAGE_HEAP) || test_is_null_test(open.test, value_root(to->value)))
            continue;
        open.is_guard = from->conditions[i].is_guard;
        to->guards |= open.is_guard && (open.test->traits & TRAIT_MURKY) ? GUARD_MURKY : 0;
        to->conditions[to->condition_count++] = open;
    }
    to->guards |= walk->path_count > 1 && effect_is_guarded(to) ? GUARD_CONTESTED : 0;
    return true;
}

static void replay_effect(const Translation *translation, State *state, const Effect *from) {
    Effect effect = {.kind = from->kind,
                     .type = from->type,
                     .reader = from->reader,
                     .is_replayed = true,
                     .value = translate_value(translation, from->value)};
    if (!effect.value.term ||
        (from->kind == EFFECT_FLOW && !value_is_pointer(effect.value) &&
         !term_has_hint(effect.value.term, HINT_WIDE)) ||
        !translate_conditions(translation, state, from, &effect))
        return;
    effect.target = translate_value(translation, from->target);
    effect.release = translate_release(translation, from->release);
    effect.object = translate_object(translation, from->object);
    if (from->kind == EFFECT_FLOW)
        effect.value = translate_travelled(translation, from->value, false);
    else if (from->kind == EFFECT_RELEASE)
        effect.calls =
            translate_calls(translation, from->calls, translation->call->for_delete ? NULL : from->release->site);
    else if (from->kind == EFFECT_PLACE)
        effect.calls = translate_calls(translation, from->calls, from->object->site);
    if (from->kind == EFFECT_PLACE && effect.value.travels && effect.value.travels->kind == STEP_CARVED)
        return;
    effect_happen(translation->walk, state, &effect);
}

static bool allows(const Translation *translation, const State *state, const State *outcome) {
    for (uint32_t i = 0; i < outcome->count; i++) {
        const Entry *entry = &outcome->entries[i];
        if (entry_kind(entry) == ENTRY_FACT &&
            contradicts(condition_decide(translation->walk, state, translate_test(translation, entry->term)),
                        entry->fact.truth))
            return false;
    }
    return true;
}

/* Such an exception is seldom one that the author has in mind, or that can happen here. */
static bool is_ignorable_throw(const Walk *walk, const State *outcome) {
    return !(walk->instruction->flags & IR_IN_TRY) &&
           (outcome->is_throw_unlikely || outcome->thrown_depth >= DEEPEST_THROW);
}

static bool depends_on_state(const Translation *translation, const State *outcome) {
    for (uint32_t i = 0; i < outcome->count; i++) {
        const Term *test = entry_kind(&outcome->entries[i]) == ENTRY_FACT
                               ? translate_test(translation, outcome->entries[i].term).term
                               : NULL;
        if (test && ((test->traits & TRAIT_BLURRED) ||
                     (term_is(test, TERM_TEST) && value_is_pointer(value_of(test->key.left)))))
            return true;
    }
    return false;
}

/* One outcome being applied. */
typedef struct {
    const Translation *translation;
    Walk *walk;
    State *state;
    /* Doubt comes from choices that could not be made, and this caller has made them all. */
    bool is_only_one;
} Application;

static void apply_fact(const Application *to, const Entry *entry) {
    Value test = translate_test(to->translation, entry->term);
    if (condition_decide(to->walk, to->state, test) == ANSWER_UNKNOWN)
        condition_assume(to->walk, to->state, condition_of(to->walk, test, entry->fact.truth), (Fact){0});
}

static void doubt_by_fact(const Application *to, const Entry *entry) {
    Value test = translate_test(to->translation, entry->term);
    if (term_is(test.term, TERM_TEST) && condition_decide(to->walk, to->state, test) == ANSWER_UNKNOWN)
        doubt_if_blurred(to->state, test.term->key.left);
}

static void apply_status(const Application *to, const Entry *entry) {
    Value value = translate_value(to->translation, value_of(entry->term));
    uint32_t flags = entry->status.flags;
    if (term_is_in(entry->term, STORAGE_HEAP)) {
        Status *status = &state_entry(to->walk->arena, to->state, ENTRY_STATUS, value.term, 0)->status;
        status->travels =
            translate_travelled(to->translation, (Value){.term = entry->term, .travels = entry->status.travels}, false)
                .travels;
    }
    if (flags & STATUS_ESCAPED)
        memory_escape(to->walk, to->state, value);
    Term *root = value_root(value);
    if (!root || term_is(root, TERM_FUNCTION))
        return;
    if (flags & STATUS_COPIED)
        life_copy_bytes(to->walk, to->state, value);
    if (flags & STATUS_SPOILED)
        life_spoil(to->walk, to->state, root);
    bool is_doubt_lasting = !to->is_only_one || (flags & STATUS_ESCAPED) || term_is_in(entry->term, STORAGE_HEAP);
    if ((flags & STATUS_DOUBTFUL) && !(flags & STATUS_RELEASED) && is_doubt_lasting)
        state_flag(to->walk->arena, to->state, root, STATUS_DOUBTFUL);
    if ((flags & STATUS_SURVIVED) && !(flags & STATUS_RELEASED) && (term_is_in(root, STORAGE_HEAP) || root->is_outer) &&
        entry->term->is_outer && !(flags & STATUS_SPOILED)) {
        Status *status = &state_entry(to->walk->arena, to->state, ENTRY_STATUS, root, 0)->status;
        status->flags |= STATUS_SURVIVED;
        status->release = translate_release(to->translation, entry->status.release);
        status->heir = translate_test(to->translation, entry->status.heir).term;
    }
}

static void apply_release(const Application *to, const Entry *entry) {
    const Translation *translation = to->translation;
    if ((entry->status.flags & (STATUS_RELEASED | STATUS_SPOILED)) != STATUS_RELEASED)
        return;
    Status status = entry->status;
    status.flags &= STATUS_PROMISED | (to->is_only_one ? 0 : STATUS_DOUBTFUL);
    status.flags |= (to->walk->instruction->flags & IR_HAND_OVER) ? STATUS_PROMISED : 0;
    status.calls =
        translate_calls(translation, status.calls, translation->call->for_delete ? NULL : status.release->site);
    status.release = translate_release(translation, status.release);
    status.heir = status.heir ? translate_test(translation, status.heir).term : NULL;
    Value value = translate_value(translation, (Value){.term = entry->term, .offset = status.offset});
    if (entry->term->is_outer)
        value.travels = trail_join(&to->walk->engine->facts, status.travels, value.travels);
    life_release(to->walk, to->state, value, status);
}

static void apply_unknown_write(const Application *to, const Entry *entry) {
    Fill fill = entry->fill;
    bool is_whole = entry->offset == FILL_ALL_OFFSET;
    Value address =
        translate_value(to->translation, (Value){.term = entry->term, .offset = is_whole ? 0 : entry->offset});
    if (entry_kind(entry) == ENTRY_SMUDGE) {
        address.place = entry->offset ? (CellId)entry->offset : address.place;
        memory_smudge(to->walk, to->state, address);
        return;
    }
    /* All of what the callee was given may be just one member of what the caller has. */
    const Cell *member = walk_cell(to->walk, address.place);
    if (is_whole && member->kind == CELL_FIELD && member->type->ir->size > 0)
        fill.size = member->type->ir->size;
    fill.epoch = fill.epoch ? walk_instance(to->walk, fill.epoch) : 0;
    memory_fill(to->walk, to->state, address, fill);
}

static void apply_store(const Application *to, const Entry *entry) {
    memory_store(to->walk, to->state, translate_value(to->translation, entry_address(entry)),
                 translate_travelled(to->translation, entry->memory.value, false));
}

static void apply_life(const Application *to, const Entry *entry) {
    const Translation *translation = to->translation;
    Value address = translate_value(translation, entry_address(entry));
    if (!address.term)
        return;
    const Life *life = &entry->life;
    uint32_t doubt = life->flags & (to->is_only_one && (life->flags & LIFE_DESTROYED) ? LIFE_UNCERTAIN : LIFE_DOUBTFUL);
    bool began_destroyed = life->flags & LIFE_BEGAN_DESTROYED;
    const Life destruction = {.type = began_destroyed ? life->first_type : life->type,
                              .destroyed_at = life->destroyed_at ? life->destroyed_at : translation->site,
                              .calls = translate_calls(translation, life->calls, life->destroyed_at),
                              .flags = doubt};
    DestroyKind kind = (life->flags & LIFE_IMPLICIT) ? DESTROY_BY_DELETE : DESTROY_EXPLICIT;
    if (began_destroyed && !life_destroy(to->walk, to->state, address, destruction, kind))
        return;
    if (life->object && !(began_destroyed && (life->flags & LIFE_DESTROYED))) {
        Object object = *translate_object(translation, life->object);
        object.flags |= address.travels && address.travels->kind == STEP_CARVED ? OBJECT_IN_ARENA : 0;
        life_construct(to->walk, to->state, address, facts_object(&to->walk->engine->facts, object),
                       translate_calls(translation, life->calls, life->object->site));
        state_find(to->state, ENTRY_LIFE, address.term, address.offset)->life.flags |=
            doubt | (life->flags & LIFE_DECLARED);
    }
    if (!began_destroyed && (life->flags & LIFE_DESTROYED))
        life_destroy(to->walk, to->state, address, destruction, kind);
}

static void apply_each(const Application *to, const State *outcome, EntryKind kind,
                       void (*apply)(const Application *, const Entry *)) {
    for (uint32_t i = 0; i < outcome->count; i++)
        if (entry_kind(&outcome->entries[i]) == kind)
            apply(to, &outcome->entries[i]);
}

static void apply_outcome(const Application *to, const State *outcome) {
    Walk *walk = to->walk;
    uint32_t flags = to->translation->summary->flags;
    walk->has_reported_double = false;
    walk->work += outcome->count;
    if (!to->is_only_one)
        apply_each(to, outcome, ENTRY_FACT, doubt_by_fact);
    apply_each(to, outcome, ENTRY_STATUS, apply_status);
    walk->flags |= flags & SUMMARY_CALLS_MISSING_CODE;
    if (flags & SUMMARY_RUNS_UNKNOWN_CODE)
        memory_run_unknown_code(walk, to->state);
    if (flags & SUMMARY_DESTROYS_UNKNOWN)
        life_doubt_objects(walk, to->state, NULL);
    apply_each(to, outcome, ENTRY_FILL, apply_unknown_write);
    apply_each(to, outcome, ENTRY_SMUDGE, apply_unknown_write);
    apply_each(to, outcome, ENTRY_MEMORY, apply_store);
    apply_each(to, outcome, ENTRY_LIFE, apply_life);
    apply_each(to, outcome, ENTRY_STATUS, apply_release);
    apply_each(to, outcome, ENTRY_FACT, apply_fact);
    to->state->is_out_of_memory |= outcome->is_out_of_memory;
    *state_result(to->state) = translate_travelled(to->translation, outcome->registers[0], true);
}

/* A caller that gets the same result from two outcomes cannot tell them apart, and may know that one cannot happen. */
static void doubt_lookalikes(const States *returned, uint32_t first, uint32_t old_terms) {
    for (uint32_t i = first; i < returned->count; i++)
        for (uint32_t k = first; k < returned->count; k++)
            if (i != k && value_same(*state_result(returned->states[i]), *state_result(returned->states[k])))
                doubt_differences(returned->states[i], returned->states[k],
                                  (Spared){.flags = STATUS_SURVIVED | STATUS_LOST, .old_terms = old_terms});
}

static bool stores_nothing(const Summary *summary) {
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        for (uint32_t k = 0; k < summary->outcomes[i].count; k++)
            if (entry_kind(&summary->outcomes[i].entries[k]) == ENTRY_MEMORY)
                return false;
    return summary->return_count > 0 && summary->return_count == summary->outcome_count;
}

/* An owner will make the call later. Gives whether its outcomes count from now on all the same, as those of a shared
 * owner's deleter must, unless they would be out of order with other stores. */
static bool hand_over(const Translation *translation, State *state) {
    Walk *walk = translation->walk;
    bool is_shared = walk->instruction->flags & IR_BY_OWNER,
         is_applied = is_shared && stores_nothing(translation->summary);
    for (uint32_t i = 0; i < translation->call->count && is_shared; i++) {
        Value argument = translation->call->arguments[i];
        if (is_applied && argument.term)
            memory_escape_contents(walk, state, argument.term->root);
        else
            memory_escape(walk, state, argument);
    }
    return is_applied;
}

/* Telling outcomes apart multiplies the paths, which only a short function can afford. */
static bool prefers_one_outcome(const Walk *walk, const Summary *summary) {
    return walk->work > ((summary->flags & SUMMARY_FATES_DIFFER) ? MOST_WORK_FOR_FATES : MOST_WORK_FOR_VALUES);
}

bool apply_summary(const Translation *translation, State *state, Paths *paths) {
    Walk *walk = translation->walk;
    const Summary *summary = translation->summary;
    uint32_t seed_count = walk->seeds->len;
    for (uint32_t i = 0; i < summary->effect_count; i++)
        replay_effect(translation, state, &summary->effects[i]);
    if ((walk->instruction->flags & IR_HAND_OVER) && !hand_over(translation, state)) {
        paths_return(walk, paths, state, value_constant(0));
        return true;
    }
    uint32_t allowed[MOST_OUTCOMES], count = 0;
    for (uint32_t i = 0; i < summary->outcome_count && count < MOST_OUTCOMES; i++) {
        const State *outcome = &summary->outcomes[i];
        bool can_return = count > 0 && allowed[0] < summary->return_count;
        if (!(can_return && i >= summary->return_count && is_ignorable_throw(walk, outcome)) &&
            allows(translation, state, outcome))
            allowed[count++] = i;
    }
    if ((count == 0 || allowed[0] >= summary->return_count) && (summary->flags & SUMMARY_IS_PARTIAL))
        return false;
    bool is_merging =
        summary->merged && count > 1 && allowed[1] < summary->return_count && prefers_one_outcome(walk, summary);
    uint32_t first = paths->returned.count;
    for (uint32_t i = 0; i < count; i++) {
        bool throws = allowed[i] >= summary->return_count;
        if (is_merging && !throws && i + 1 < count && allowed[i + 1] < summary->return_count)
            continue;
        const State *outcome = is_merging && !throws ? summary->merged : &summary->outcomes[allowed[i]];
        const Application to = {translation, walk, i + 1 < count ? state_copy(walk->arena, state) : state, count == 1};
        apply_outcome(&to, outcome);
        if (walk->seeds->len > seed_count)
            tags_observe(walk, to.state, false);
        if (throws) {
            to.state->thrown = outcome->thrown;
            to.state->thrown_at = translation->site;
            to.state->is_throw_unlikely =
                count > 1 && (outcome->is_throw_unlikely || depends_on_state(translation, outcome));
            to.state->thrown_depth = outcome->thrown_depth + !translation->callee->is_model;
        }
        states_add(walk->arena, throws ? &paths->thrown : &paths->returned, to.state);
    }
    doubt_lookalikes(&paths->returned, first, translation->old_terms);
    return true;
}
