#include "engine/walk/placement.h"

#include "engine/walk/effects.h"
#include "engine/walk/guards.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"

static int64_t lowest_bit(int64_t number) {
    return number ? (int64_t)((uint64_t)number & -(uint64_t)number) : INT64_MAX;
}

/* The alignment that an address keeps of its root's; 0 if an index may be there to align it. */
static int64_t kept_alignment(Value address, int64_t start, int64_t wanted) {
    for (const Term *term = address.term; term_is(term, TERM_SUM); term = term->key.left)
        if (lowest_bit(term->key.right_offset) < wanted)
            return 0;
    return lowest_bit(value_moved(address, -start).offset);
}

static Cause find_flaw(const Pointee *pointee, int64_t kept) {
    const Object *object = pointee->object;
    const IrType *type = object->type->ir;
    int64_t needed = bound_add(bound_scale(type->size, object->count), object->cookie);
    bool is_sized = pointee->size > 0 && !pointee->has_extra_bytes && object->count > 0 && type->size > 0;
    if (is_sized && pointee->offset >= 0 && needed > pointee->size - pointee->offset)
        return CAUSE_TOO_SMALL;
    int64_t alignment = MIN(pointee->storage->alignment, kept);
    return alignment > 0 && alignment < type->alignment ? CAUSE_UNDER_ALIGNED : CAUSE_NONE;
}

/* Bytes that are there to hold something, and not a flexible array at the end of a header. */
static bool is_buffer(const Cell *cell) {
    if (cell->kind != CELL_FIELD || !cell->field || !type_is(cell->type, IR_TYPE_ARRAY))
        return false;
    return cell->type->ir->count > 1 && !type_is_vague(cell->owner) && !type_has(cell->owner, IR_TYPE_UNION);
}

/* A member buffer, where the address is a known distance from its start; NULL otherwise. */
static const Pointee *member_pointee(Walk *walk, Value address, const Object *object, int64_t *start) {
    const Cell *cell = walk_cell(walk, address.place);
    const Term *root = address.term->root;
    if (!is_buffer(cell) || !term_is(root, TERM_PARAMETER) || root->key.instance >= walk->function->ir->parameter_count)
        return NULL;
    const Type *pointee = type_element(walk_type(walk, walk->function->ir->parameters[root->key.instance].type));
    if (!type_derives_from(pointee, cell->owner, start))
        return NULL;
    *start += cell->field->offset;
    /* Whatever aligns the owner aligns the member, as far as its offset allows. */
    const Storage storage = {
        .kind = STORAGE_MEMBER,
        .name = cell->name,
        .type = cell->type,
        .site = program_site(walk->program, cell->owner->unit, NULL, &cell->field->range, false),
        .alignment = cell->field->alignment ? MIN(pointee->ir->alignment, lowest_bit(*start)) : 0,
    };
    bool is_exact = address.term == root;
    return facts_pointee(&walk->engine->facts, (Pointee){.storage = facts_storage(&walk->engine->facts, storage),
                                                         .object = object,
                                                         .size = cell->type->ir->size,
                                                         .offset = is_exact ? address.offset - *start : 0,
                                                         .offset_kind = is_exact ? OFFSET_EXACT : OFFSET_UNKNOWN});
}

const Pointee *placement_member_buffer(Walk *walk, const State *state, Value address) {
    int64_t start = 0;
    const Object *object = address.place ? life_object_at(state, address) : NULL;
    const Pointee *pointee = address.place ? member_pointee(walk, address, object, &start) : NULL;
    /* The first member's address is the object's own, which may well be a block. */
    return pointee && pointee->offset >= 0 && (start > 0 || object) ? pointee : NULL;
}

static bool check_storage(Walk *walk, State *state, const Effect *effect) {
    int64_t start = 0;
    const Pointee *pointee = term_is(effect->value.term->root, TERM_STORAGE)
                                 ? pointee_of(walk, state, effect->value, effect->object)
                                 : member_pointee(walk, effect->value, effect->object, &start);
    if (!pointee || pointee->storage->kind == STORAGE_CONTAINER || type_is_vague(effect->object->type) ||
        (effect->guards & GUARD_MURKY) || (effect_is_guarded(effect) && (effect->guards & GUARD_CONTESTED)))
        return true;
    Cause cause = find_flaw(pointee, kept_alignment(effect->value, start, effect->object->type->ir->alignment));
    /* A loop or an arena that has run past the end was stopped by something that the walk did not see. */
    if (cause == CAUSE_TOO_SMALL &&
        (pointee->offset_kind == OFFSET_NOT_ZERO || (effect->object->flags & OBJECT_IN_ARENA)))
        return true;
    if (cause)
        faults_add(walk->engine->faults, (Fault){.rule = &rule_placement_storage,
                                                 .cause = cause,
                                                 .pointee = pointee,
                                                 .end = effect->object->site,
                                                 .travels = effect->value.travels,
                                                 .calls = effect->calls,
                                                 .entry = walk->function});
    return !cause;
}

bool placement_happen(Walk *walk, State *state, const Effect *effect) {
    bool is_placing = effect->kind == EFFECT_PLACE;
    if (is_placing && effect->object->site && !check_storage(walk, state, effect))
        return false;
    Type *type = is_placing ? effect->object->type : effect->type;
    Term *root = effect->value.term->root;

    /* What an object that is built over owned is not a second finding. */
    Value start;
    if (is_placing && term_is(root, TERM_STORAGE) && !root->is_ever_destroyed &&
        life_dynamic_type(state, effect->value, type, &start))
        memory_escape_contents(walk, state, root);
    if (type_destructor_matters(type) && (!is_placing || effect->object->site) && !walk->function->is_model) {
        bool is_own = walk_is_this(walk, effect->value.term) && !effect->is_replayed &&
                      !state_find(state, ENTRY_LIFE, effect->value.term, effect->value.offset);
        cells_placement(walk->engine->cells,
                        (Placement){.object = is_placing ? effect->object : NULL,
                                    .type = type,
                                    .storage = term_storage(root),
                                    .function = walk->function,
                                    .source = root->key.kind <= TERM_OPAQUE ? term_node(&walk->terms, root) : 0,
                                    .member = effect->value.place,
                                    .is_own_member = is_placing && is_own});
    }
    return is_placing || type_destructor_matters(type);
}
