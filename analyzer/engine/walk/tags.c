#include "engine/walk/tags.h"

#include "engine/walk/effects.h"
#include "engine/walk/lifetime.h"

static bool are_neighbours(const Walk *walk, CellId a, CellId b) {
    const Cell *one = walk_cell(walk, a), *other = walk_cell(walk, b);
    return one->kind == CELL_FIELD && other->kind == CELL_FIELD &&
           (one->owner == other->owner || type_has(one->owner, IR_TYPE_UNION));
}

static bool can_be_tag(const Cell *cell) {
    const Type *type = cell->type;
    return type_is(type, IR_TYPE_INTEGER) ||
           (type_is(type, IR_TYPE_POINTER) && type_is(type_element(type), IR_TYPE_FUNCTION));
}

static Tags tags_beside(const Walk *walk, const State *state, const Entry *pointer) {
    Tags tags = {.count = 0};
    const Cell *home = walk_cell(walk, pointer->memory.place);
    Span span = state_span(state, ENTRY_MEMORY, pointer->term->root);
    for (uint32_t i = span.begin; i < span.end && tags.count < MOST_TAGS; i++) {
        const Entry *entry = &state->entries[i];
        Value value = entry->memory.value;
        CellId place = entry->memory.place;
        if (entry == pointer || entry->term != pointer->term || !are_neighbours(walk, pointer->memory.place, place))
            continue;
        const Cell *cell = walk_cell(walk, place);
        bool is_same_object = cell->owner != home->owner || !cell->field || !home->field ||
                              entry->offset - cell->field->offset == pointer->offset - home->field->offset;
        if (is_same_object && term_is(value.term, TERM_FUNCTION))
            tags.tags[tags.count++] = (Tag){(Function *)value.term->key.subject, 1, 1, place, false};
        else if (is_same_object && !value.term && can_be_tag(cell))
            tags.tags[tags.count++] = (Tag){NULL, value.offset, value.offset, place, false};
    }
    return tags;
}

/* A tag seen with two values stays, with any value, so that a third sighting cannot bring it back. */
static void merge_tags(Tags *tags, const Tags *earlier) {
    for (uint64_t i = 0; earlier && i < earlier->count; i++) {
        const Tag *old = &earlier->tags[i];
        uint64_t at = 0;
        while (at < tags->count && tags->tags[at].cell != old->cell)
            at++;
        if (at == tags->count && at < MOST_TAGS)
            tags->tags[tags->count++] = *old;
        else if (at < tags->count && memcmp(old, &tags->tags[at], sizeof *old) != 0)
            tags->tags[at] = (Tag){NULL, INT64_MIN, INT64_MAX, old->cell, false};
    }
}

static bool holds_seed(Walk *walk, const Entry *entry, const Seed *seed) {
    Value value = entry->memory.value;
    const Storage *storage = seed->pointee->storage;
    if (!storage || value_place(&walk->terms, entry_address(entry)) != seed->cell)
        return false;
    if (storage->kind == STORAGE_MEMBER)
        return walk_cell(walk, value.place)->name == storage->name;
    return term_storage(value.term->root) == storage &&
           (seed->pointee->offset_kind != OFFSET_EXACT || seed->pointee->offset == value.offset);
}

void tags_observe(Walk *walk, const State *state, bool is_returning) {
    for (uint32_t i = 0; i < state->count && walk->seeds->len > 0; i++) {
        const Entry *entry = &state->entries[i];
        Value value = entry_kind(entry) == ENTRY_MEMORY ? entry->memory.value : value_constant(0);
        bool is_known = term_is(value_root(value), TERM_STORAGE) || (value.term && value.place);
        for (guint k = 0; is_known && (entry->memory.place || entry->term->is_outer) && k < walk->seeds->len; k++) {
            Seed *seed = walk->seeds->pdata[k];
            if (!holds_seed(walk, entry, seed))
                continue;
            Tags tags = tags_beside(walk, state, entry);
            merge_tags(&tags, seed->tags);
            seed->tags = cells_tags(walk->engine->cells, &tags);
            seed->is_lasting |= is_returning;
            const Object *object = life_object_at(state, value);
            if (is_returning && object && (object->flags & OBJECT_PLACED) && term_is(value.term->root, TERM_STORAGE))
                seed->placed = pointee_of(walk, state, value, object);
        }
    }
}

void tags_find_unsteady(Walk *walk, const State *state) {
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        if (entry_kind(entry) != ENTRY_MEMORY || !entry->memory.place || !entry->term->root->is_outer)
            continue;
        Span span = state_span(state, ENTRY_MEMORY, entry->term->root);
        bool has_pointer = false;
        for (uint32_t k = span.begin; k < span.end && !has_pointer; k++) {
            const Cell *cell = walk_cell(walk, state->entries[k].memory.place);
            has_pointer = cell->type && !can_be_tag(cell);
        }
        /* Clearing a flag or a callback is part of letting go, whoever does it. */
        bool is_cleared = value_same(entry->memory.value, value_constant(0));
        if ((!has_pointer && !is_cleared) || (entry->memory.value.is_stepped && entry->memory.value.term))
            walk_cell(walk, entry->memory.place)->is_unsteady = true;
    }
}

static Tag tag_of(Condition condition, CellId cell) {
    int64_t bound = condition.test->key.right_offset;
    if (condition.test->key.variant == RELATION_EQUAL)
        return (Tag){NULL, bound, bound, cell, !condition.truth};
    return condition.truth ? (Tag){NULL, INT64_MIN, bound_add(bound, -1), cell, false}
                           : (Tag){NULL, bound, INT64_MAX, cell, false};
}

const Tags *tags_of_guards(Walk *walk, const Effect *effect) {
    Tags tags = {.count = 0};
    for (uint32_t i = 0; i < effect->condition_count && tags.count < MOST_TAGS; i++)
        if (effect->conditions[i].is_guard && (effect->conditions[i].test->traits & TRAIT_INPUT))
            tags.tags[tags.count++] = tag_of(effect->conditions[i], (CellId)effect->conditions[i].test->key.left->hash);
    return cells_tags(walk->engine->cells, &tags);
}

const Tags *tags_required(Walk *walk, const Effect *effect) {
    const Term *pointer = effect->value.term;
    Tags tags = {.count = 0};
    for (uint32_t i = 0; i < effect->condition_count && tags.count < MOST_TAGS && term_is(pointer, TERM_LOAD); i++) {
        const TermKey *tested = &effect->conditions[i].test->key.left->key;
        if (tested->kind != TERM_LOAD || tested->left != pointer->key.left ||
            !are_neighbours(walk, pointer->key.cell, tested->cell) || tested->cell == pointer->key.cell)
            continue;
        tags.tags[tags.count++] = tag_of(effect->conditions[i], tested->cell);
    }
    return cells_tags(walk->engine->cells, &tags);
}
