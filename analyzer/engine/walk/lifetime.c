#include "engine/walk/lifetime.h"

#include "engine/walk/conditions.h"
#include "engine/walk/effects.h"
#include "engine/walk/memory.h"
#include "engine/walk/omissions.h"

Term *life_name_block(Walk *walk, TermKey key) {
    Term *block = term_make(&walk->terms, key);
    if (term_is_in(block, STORAGE_HEAP))
        block->kin =
            term_make(&walk->terms, (TermKey){.kind = TERM_OPAQUE,
                                              .subject = key.subject,
                                              .left_offset = walk->instruction - walk->function->body->instructions});
    return block;
}

Value life_allocate(Walk *walk, State *state, Storage storage, Value size) {
    Term *block = life_name_block(walk, (TermKey){.kind = TERM_STORAGE,
                                                  .subject = facts_storage(&walk->engine->facts, storage),
                                                  .instance = walk_instance(walk, 0),
                                                  .left = size.term,
                                                  .left_offset = size.offset});
    if (storage.kind == STORAGE_HEAP)
        state_entry(walk->arena, state, ENTRY_STATUS, block, 0);
    return value_of(block);
}

void life_spoil(Walk *walk, State *state, Term *root) {
    if (term_is_in(root, STORAGE_LITERAL) || term_is_in(root, STORAGE_STATIC))
        return;
    root->is_ever_destroyed = true;
    state_remove_span(state, state_span(state, ENTRY_LIFE, root));
    memory_clobber(walk, state, value_of(root), FILL_ALL_SIZE);
    state_flag(walk->arena, state, root, STATUS_SPOILED);
}

static const Pointee *describe(Walk *walk, const State *state, Value value) {
    if (term_is(value_root(value), TERM_STORAGE))
        return pointee_of(walk, state, value, NULL);
    return facts_pointee(&walk->engine->facts, (Pointee){.object = life_object_at(state, value)});
}

static void report_double(Walk *walk, State *state, Value value, Fault fault) {
    fault.pointee = describe(walk, state, value);
    fault.travels = value.travels;
    fault.entry = walk->function;
    if (!walk->has_reported_double && !state->is_speculative)
        faults_add(walk->engine->faults, fault);
    walk->has_reported_double = true;
}

static bool is_certainly_released(const Entry *status, Value value) {
    const uint32_t telling = STATUS_RELEASED | STATUS_DOUBTFUL | STATUS_SPOILED;
    return status && (status->status.flags & telling) == STATUS_RELEASED && status->status.offset == value.offset &&
           !(value.term->traits & TRAIT_BLURRED);
}

void life_release(Walk *walk, State *state, Value value, Status status) {
    Term *root = value_root(value);
    if (!root || condition_is_null(state, root) || (term_is_concrete(root) && !term_is_in(root, STORAGE_HEAP)))
        return;
    const Family *family = status.release->family;
    if (value.term != root || root->key.kind > TERM_STORAGE || (family && family->allows_partial_release)) {
        life_doubt_objects(walk, state, root);
        memory_escape(walk, state, value);
        return;
    }
    const Entry *earlier = state_find(state, ENTRY_STATUS, root, 0);
    if (earlier && (earlier->status.flags & STATUS_SPOILED))
        return;
    if (is_certainly_released(earlier, value) && !(status.flags & STATUS_DOUBTFUL)) {
        report_double(walk, state, value,
                      (Fault){.rule = &rule_double_free,
                              .release = status.release,
                              .end = status.release->site,
                              .calls = status.calls,
                              .earlier_release = earlier->status.release,
                              .earlier = earlier->status.release->site,
                              .earlier_calls = earlier->status.calls});
        life_spoil(walk, state, root);
        return;
    }
    if ((status.flags & STATUS_PROMISED) || (status.release->flags & RELEASE_REALLOCATES)) {
        life_doubt_objects(walk, state, root);
        memory_escape_contents(walk, state, root);
    } else {
        omissions_check_objects(walk, state, root,
                                (Fault){.cause = CAUSE_RELEASED,
                                        .release = status.release,
                                        .end = status.release->site,
                                        .calls = status.calls});
        memory_drop(state, root);
    }
    Entry *entry = state_entry(walk->arena, state, ENTRY_STATUS, root, 0);
    status.flags |= STATUS_RELEASED | (entry->status.flags & (STATUS_ESCAPED | STATUS_COPIED)) |
                    ((status.flags & STATUS_PROMISED) ? STATUS_ESCAPED : 0);
    status.offset = value.offset;
    status.travels = value.travels;
    entry->status = status;
    root->kin->is_ever_kept = true;
}

void life_judge_and_release(Walk *walk, State *state, Value value, Status status, Value size) {
    uint32_t role = walk->instruction->flags & IR_SHARED_OWNER;
    if (role != IR_BY_OWNER) /* that was judged at the hand-over */
        effect_happen(walk, state,
                      &(Effect){.kind = EFFECT_RELEASE, .value = value, .target = size, .release = status.release});
    status.flags |= role == IR_SHARED_OWNER ? STATUS_PROMISED : 0;
    if (role != IR_HAND_OVER)
        life_release(walk, state, value, status);
}

static bool encloses(const Entry *life, Value address) {
    const Object *object = life->life.object;
    int64_t size = bound_scale(MAX(life->life.type->ir->size, 1), object ? MAX(object->count, 1) : 1);
    return life->term == address.term && address.offset >= life->offset &&
           (uint64_t)address.offset - (uint64_t)life->offset < (uint64_t)size;
}

/* The innermost entry around an address. */
static Entry *life_around(const State *state, Value address, bool needs_object) {
    Entry *found = NULL;
    Span span = state_span(state, ENTRY_LIFE, address.term->root);
    for (uint32_t i = span.begin; i < span.end; i++)
        if (encloses(&state->entries[i], address) && (!needs_object || state->entries[i].life.object))
            found = &state->entries[i];
    return found;
}

const Object *life_object_at(const State *state, Value address) {
    const Entry *entry = life_around(state, address, true);
    const Storage *storage = term_storage(address.term->root);
    if (entry && !(entry->life.flags & LIFE_DECLARED))
        return entry->life.object;
    return storage && storage->object ? storage->object : address.term->root->object;
}

static Type *find_within(const Type *outer, bool is_array, int64_t offset, const Type *part, int64_t *start) {
    int64_t element = is_array && outer->ir->size > 0 && offset > 0 ? offset - offset % outer->ir->size : 0;
    Type *found = type_find_part(outer, offset - element, part, start);
    *start += element;
    return found;
}

/* A part of the variable, or of the object of a usual new expression, that an address is in. */
static Type *find_declared(Value address, const Type *part, int64_t *start) {
    const Storage *storage = term_storage(address.term);
    if (!storage || (!storage->type && !storage->object))
        return NULL;
    const Object *object = storage->object;
    return find_within(object ? object->type : storage->type, object && (object->flags & OBJECT_ARRAY), address.offset,
                       part, start);
}

Type *life_dynamic_type(const State *state, Value address, const Type *static_type, Value *start) {
    const Entry *entry = address.term ? life_around(state, address, true) : NULL;
    int64_t at = 0;
    Type *found = entry ? find_within(entry->life.type, entry->life.object->flags & OBJECT_ARRAY,
                                      address.offset - entry->offset, static_type, &at)
                        : find_declared(address, static_type, &at);
    *start = address;
    start->offset = found ? at + (entry ? entry->offset : 0) : address.offset;
    return found;
}

static bool is_inside_member(const Walk *walk, Value address, const Entry *outer) {
    const Cell *cell = walk_cell(walk, address.place);
    return address.offset > outer->offset || (cell->kind == CELL_FIELD && address.place != outer->life.place);
}

static void check_reuse(Walk *walk, State *state, Value address, const Object *object, const Trail *calls) {
    const Entry added = {
        .term = address.term, .offset = address.offset, .life = {.object = object, .type = object->type}};
    for (Span span = state_span(state, ENTRY_LIFE, address.term->root); span.begin < span.end; span.begin++) {
        const Entry *entry = &state->entries[span.begin];
        if (encloses(&added, entry_address(entry)) && !is_inside_member(walk, address, entry))
            omissions_check_object(walk, state, entry,
                                   (Fault){.cause = CAUSE_REUSED, .end = object->site, .calls = calls});
    }
}

void life_construct(Walk *walk, State *state, Value address, const Object *object, const Trail *calls) {
    Term *root = value_root(address);
    if (!root)
        return;
    const Entry *earlier = state_find(state, ENTRY_LIFE, address.term, address.offset);
    uint32_t flags = earlier ? earlier->life.flags & (LIFE_BEGAN_DESTROYED | LIFE_DECLARED) : 0;
    Type *first_type = earlier ? earlier->life.first_type : NULL;
    int64_t start = 0;
    Type *declared = (object->flags & OBJECT_PLACED) ? find_declared(address, object->type, &start) : NULL;
    if (declared) {
        const Entry *around = life_around(state, address, false);
        bool is_live = !around && !root->is_outer && !root->is_ever_destroyed &&
                       !(walk->flags & SUMMARY_DESTROYS_UNKNOWN) && !(state_status(state, root) & STATUS_SPOILED);
        if (is_live && type_destructor_matters(object->type) && !state->is_speculative)
            faults_add(walk->engine->faults,
                       (Fault){.rule = &rule_placement_no_destructor,
                               .cause = CAUSE_OVER_LIVE_OBJECT,
                               .pointee = pointee_of(walk, state, address, object),
                               .end = object->site,
                               .calls = calls,
                               .entry = walk->function,
                               .proviso = (state_status(state, root) & STATUS_ESCAPED) ? PROVISO_NEVER_DESTROYED
                                                                                       : PROVISO_NONE});
        flags |= LIFE_DECLARED;
    }
    /* Somewhere in a variable of this class, it may well be the variable itself. */
    const Type *variable = term_is(root, TERM_STORAGE) ? term_storage(root)->type : NULL;
    flags |= address.term != root && variable && type_same(type_innermost(variable), object->type) ? LIFE_DECLARED : 0;
    if (object->flags & OBJECT_PLACED)
        check_reuse(walk, state, address, object, calls);
    state_entry(walk->arena, state, ENTRY_LIFE, address.term, address.offset)->life = (Life){.object = object,
                                                                                             .type = object->type,
                                                                                             .first_type = first_type,
                                                                                             .calls = calls,
                                                                                             .place = address.place,
                                                                                             .flags = flags};
}

void life_doubt_objects(Walk *walk, State *state, Term *root) {
    if (root)
        root->is_ever_destroyed = true;
    else
        walk->flags |= SUMMARY_DESTROYS_UNKNOWN;
    for (uint32_t i = 0; i < state->count; i++) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_LIFE && (!root || entry->term->root == root))
            entry->life.flags |= LIFE_DOUBTFUL;
    }
}

void life_copy_bytes(Walk *walk, State *state, Value from) {
    Term *root = value_root(from);
    if (!root || term_is_in(root, STORAGE_LITERAL))
        return;
    memory_escape_contents(walk, state, root);
    life_doubt_objects(walk, state, root);
    if (root->is_outer && !term_is(root, TERM_STORAGE))
        state_flag(walk->arena, state, root, STATUS_COPIED);
}

/* An object, destroyed already, that destroying a `type` at the address would destroy again. */
static Entry *find_destroyed_part(const State *state, Value address, const Type *type) {
    Span span = state_span(state, ENTRY_LIFE, address.term->root);
    for (uint32_t i = span.begin; i < span.end; i++) {
        Entry *entry = &state->entries[i];
        int64_t start = 0;
        if (entry->term != address.term || (entry->life.flags & (LIFE_DESTROYED | LIFE_DOUBTFUL)) != LIFE_DESTROYED ||
            !type_destructor_matters(entry->life.type))
            continue;
        bool is_base = type_derives_from(entry->life.type, type, &start) && address.offset == entry->offset + start;
        if (is_base || type_find_part(type, value_moved(value_constant(entry->offset), -address.offset).offset,
                                      entry->life.type, &start))
            return entry;
    }
    return NULL;
}

/* The scope or owner has ended the parts that were rebuilt by hand. */
static void forget_parts(State *state, Value address, const Type *type) {
    Span span = state_span(state, ENTRY_LIFE, address.term->root);
    for (uint32_t i = span.end; i-- > span.begin;) {
        Entry *entry = &state->entries[i];
        int64_t start = 0;
        if (entry->term == address.term &&
            type_find_part(type, entry->offset - address.offset, entry->life.type, &start))
            state_remove(state, entry);
    }
}

static void record_destruction(Walk *walk, State *state, Value address, Life destruction) {
    Term *root = address.term->root;
    Entry *entry = life_around(state, address, false);
    if (entry && !type_related(entry->life.type, destruction.type)) {
        if (entry->offset == address.offset)
            return; /* an owner and the object in its first member share the address */
        entry = NULL;
    }
    bool is_array = entry && entry->life.object && (entry->life.object->flags & OBJECT_ARRAY);
    if (is_array || (!entry && (address.term != root || !(root->is_outer || term_is(root, TERM_STORAGE)))))
        life_doubt_objects(walk, state, term_is(root, TERM_STORAGE) || root->is_outer ? root : NULL);
    for (Span span = state_span(state, ENTRY_LIFE, root); !entry && span.begin < span.end; span.begin++)
        if (state->entries[span.begin].term != address.term)
            state->entries[span.begin].life.flags |= LIFE_DOUBTFUL;
    if (is_array)
        return;
    if (!entry) {
        entry = state_entry(walk->arena, state, ENTRY_LIFE, address.term, address.offset);
        entry->life = (Life){.type = destruction.type,
                             .first_type = destruction.type,
                             .place = address.place,
                             .flags = LIFE_BEGAN_DESTROYED};
    }
    entry->life.flags = (entry->life.flags & ~(uint32_t)LIFE_DOUBTFUL) | LIFE_DESTROYED | destruction.flags;
    entry->life.destroyed_at = destruction.destroyed_at;
    entry->life.calls = destruction.calls;
}

bool life_destroy(Walk *walk, State *state, Value address, Life destruction, DestroyKind kind) {
    Term *root = value_root(address);
    if (!root || condition_is_null(state, root))
        return true;
    uint32_t status = state_status(state, root);
    if ((status & STATUS_SPOILED) ||
        ((status & STATUS_RELEASED) && !(status & STATUS_PROMISED) && kind != DESTROY_EXPLICIT))
        return false;
    const Entry *earlier =
        (destruction.flags & LIFE_DOUBTFUL) ? NULL : find_destroyed_part(state, address, destruction.type);
    if (earlier && !(address.term->traits & TRAIT_BLURRED)) {
        report_double(walk, state, address,
                      (Fault){.rule = &rule_double_destroy,
                              .type = earlier->life.type,
                              .end = destruction.destroyed_at,
                              .calls = destruction.calls,
                              .earlier = earlier->life.destroyed_at,
                              .earlier_calls = earlier->life.calls,
                              .cause = kind == DESTROY_BY_SCOPE    ? CAUSE_SCOPE_ENDS
                                       : kind == DESTROY_BY_DELETE ? CAUSE_RELEASED
                                                                   : CAUSE_NONE});
        life_spoil(walk, state, root);
        return false;
    }
    if (kind == DESTROY_BY_SCOPE) {
        forget_parts(state, address, destruction.type);
    } else if (type_has(destruction.type, IR_TYPE_NONTRIVIAL_DESTRUCTOR) || type_is_vague(destruction.type) ||
               life_around(state, address, true)) {
        root->is_ever_destroyed = true;
        destruction.flags |= kind == DESTROY_BY_DELETE ? LIFE_IMPLICIT : 0;
        /* What a delete expression cannot name is a block of its own, not an object placed in another. */
        if (kind == DESTROY_EXPLICIT || root->is_outer || term_is(root, TERM_STORAGE) ||
            life_around(state, address, false))
            record_destruction(walk, state, address, destruction);
    }
    return true;
}
