#include "engine/walk/pending.h"

#include "engine/walk/conditions.h"

enum { MOST_EFFECTS = 32, MOST_VARIANTS = 2 };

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

void pending_add(Walk *walk, const Effect *effect) {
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

/* A placed object ends with its storage, and so leaves no trace in the outcomes. Then the release stands for it. */
static const Effect *witness_of(const Walk *walk, const Effect *effect) {
    for (guint i = 0; i < walk->effects->len && effect->kind == EFFECT_PLACE; i++) {
        const Effect *other = &g_array_index(walk->effects, Effect, i);
        if (other->kind == EFFECT_RELEASE && value_same(other->value, effect->value) &&
            other->guards == effect->guards && other->condition_count == effect->condition_count)
            return other;
    }
    return effect;
}

/* A store in a local variable that the walk never lost track of. */
static bool is_dead_end(const Walk *walk, const Effect *effect) {
    const Cell *cell = walk_cell(walk, effect->target.place);
    return effect->kind == EFFECT_FLOW && !effect->target.term && cell->kind == CELL_CONTENTS && cell->is_in_locals &&
           !cell->is_read && !cell->contents;
}

void pending_finish(Walk *walk) {
    for (guint i = walk->effects->len; i-- > 0;)
        if (is_dead_end(walk, &g_array_index(walk->effects, Effect, i)))
            g_array_remove_index(walk->effects, i);
    for (guint i = 0; i < walk->effects->len; i++) {
        Effect *effect = &g_array_index(walk->effects, Effect, i);
        if ((effect->guards & ~(uint32_t)(GUARD_PROMISED | GUARD_CHOSEN)) &&
            is_inevitable(walk, witness_of(walk, effect)))
            effect->guards &= GUARD_PROMISED | GUARD_CHOSEN;
    }
}
