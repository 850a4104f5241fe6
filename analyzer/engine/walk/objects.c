#include "engine/walk/objects.h"

#include "engine/models/containers.h"
#include "engine/models/models.h"
#include "engine/walk/conditions.h"
#include "engine/walk/effects.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"
#include "engine/walk/summaries.h"

static Value operand(Walk *walk, const State *state, uint32_t index) {
    const IrInstruction *instruction = walk->instruction;
    if (index >= instruction->operand_count)
        return value_constant(0);
    return walk_operand(walk, state, walk->function->body->operands[instruction->first_operand + index]);
}

static uint32_t map_flag(uint32_t flags, uint32_t from, uint32_t to) {
    return (flags & from) ? to : 0;
}

/* A class or tagged operator; NULL for the usual global ones. */
static Function *own_operator(Walk *walk, IrKey key) {
    Function *function = key ? program_function(walk->program, key, walk->function->unit) : NULL;
    if (function)
        summaries_prepare(walk->engine, function);
    return function && !function->builtin ? function : NULL;
}

static void place(Walk *walk, State *state, Value address, Object object) {
    object.flags |= OBJECT_PLACED;
    for (const Trail *step = address.travels; step; step = step->rest)
        object.flags |= step->kind == STEP_CARVED ? OBJECT_IN_ARENA : 0;
    const Object *placed = facts_object(&walk->engine->facts, object);
    faults_note_instance(walk->engine->faults, facts_pointee(&walk->engine->facts, (Pointee){.object = placed}));
    effect_happen(walk, state, &(Effect){.kind = EFFECT_PLACE, .value = address, .object = placed});
    life_construct(walk, state, address, placed, NULL);
}

static bool returns_its_argument(const Summary *summary) {
    bool does = summary && summary->return_count > 0;
    for (uint32_t i = 0; does && i < summary->return_count; i++) {
        Value result = summary->outcomes[i].registers[0];
        does = term_is(result.term, TERM_PARAMETER) && result.offset == 0;
    }
    return does;
}

/* What the operator returned decides what the expression is: a placement, or an allocation from some family. */
static void adopt_storage(Walk *walk, State *state, Object object, Value size) {
    Value *result = state_result(state);
    const Term *root = value_root(*result);
    if (!root)
        return;
    if (returns_its_argument(object.allocator->summary)) {
        place(walk, state, *result, object);
    } else if (term_is_in(root, STORAGE_HEAP) && !object.allocator->is_arena) {
        const Object *made = facts_object(&walk->engine->facts, object);
        life_construct(walk, state, *result, made, NULL);
        if (result->term == root && result->offset == term_storage(root)->header_size)
            result->term->object = made;
    } else {
        object.flags |=
            root->is_outer || term_is(root, TERM_STORAGE) || object.allocator->is_arena ? OBJECT_IN_ARENA : 0;
        memory_escape(walk, state, *result);
        const Storage storage = {.kind = STORAGE_HEAP,
                                 .site = object.site,
                                 .name = object.allocator->ir->name,
                                 .family = &family_untraced,
                                 .object = facts_object(&walk->engine->facts, object),
                                 .flags =
                                     map_flag(object.allocator->ir->flags, IR_FUNCTION_NOEXCEPT, STORAGE_MAY_BE_NULL)};
        *result = life_allocate(walk, state, storage, size);
    }
}

static void new_by_operator(Walk *walk, State *state, Function *allocator, Object object, Value size, Paths *paths) {
    uint32_t count = MAX(walk->instruction->operand_count, 1);
    Value *arguments = arena_reserve(walk->arena, count * sizeof(Value));
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = i == 0 ? size : operand(walk, state, i);
    uint32_t first = paths->returned.count;
    call_function(walk, state, allocator,
                  &(Call){.arguments = arguments, .count = count, .result_type = walk_type(walk, KEY_POINTER_TYPE)},
                  paths);
    object.allocator = allocator;
    for (uint32_t i = first; i < paths->returned.count; i++)
        adopt_storage(walk, paths->returned.states[i], object, size);
}

void objects_new(Walk *walk, State *state, Paths *paths) {
    const IrInstruction *instruction = walk->instruction;
    uint32_t flags = instruction->flags;
    Value count = operand(walk, state, 0);
    Type *type = walk_type(walk, instruction->type);
    Object object = {
        .site = walk_site(walk),
        .type = type,
        .count = count.term ? 0 : MAX(count.offset, 0),
        .cookie = (int32_t)instruction->amount,
        .flags = map_flag(flags, IR_ARRAY, OBJECT_ARRAY) | map_flag(flags, IR_FORM_UNKNOWN, OBJECT_FORM_UNKNOWN) |
                 map_flag(flags, IR_GLOBAL_SCOPE, OBJECT_GLOBAL_SCOPE) | map_flag(flags, IR_UNPAIRED, OBJECT_UNPAIRED)};
    Value size = type->ir->size > 0 ? value_add(&walk->terms, value_constant(instruction->amount), count,
                                                type->ir->size, walk_instance(walk, 1))
                                    : walk_unknown(walk, 1, 0);
    Function *allocator = own_operator(walk, instruction->symbol);
    uint32_t first = paths->returned.count;
    if (flags & IR_IN_PLACE) {
        Value address = operand(walk, state, 1);
        place(walk, state, address, object);
        paths_return(walk, paths, state, address);
    } else if (allocator) {
        new_by_operator(walk, state, allocator, object, size, paths);
    } else if (instruction->operand_count > 1 && !(flags & (IR_NOTHROW | IR_ALIGNED))) {
        /* Placement arguments in a template, where the operator is not yet chosen. */
        memory_escape(walk, state, operand(walk, state, 1));
        paths_return(walk, paths, state, walk_unknown(walk, 0, HINT_POINTER));
    } else {
        const Storage storage = {.kind = STORAGE_HEAP,
                                 .site = object.site,
                                 .name = (flags & IR_ARRAY) ? "new[]" : "new",
                                 .family = (flags & IR_ARRAY) ? &family_new_array : &family_new,
                                 .object = facts_object(&walk->engine->facts, object),
                                 .alignment =
                                     (flags & IR_ALIGNED) ? 0 : MAX(walk->program->new_alignment, type->ir->alignment),
                                 .flags = map_flag(flags, IR_NOTHROW, STORAGE_MAY_BE_NULL) |
                                          map_flag(flags, IR_ALIGNED, STORAGE_ALIGNED_FORM)};
        paths_return(walk, paths, state, life_allocate(walk, state, storage, size));
    }
    const State *made = first < paths->returned.count ? paths->returned.states[first] : NULL;
    if (made && term_is_in(value_root(*state_result(made)), STORAGE_HEAP))
        faults_note_instance(walk->engine->faults, pointee_of(walk, made, *state_result(made), NULL));
}

static void call_on(Walk *walk, State *state, Function *function, const Value *arguments, uint32_t count,
                    Paths *paths) {
    call_function(walk, state, function,
                  &(Call){.arguments = arguments, .count = count, .result_type = walk_type(walk, KEY_INTEGER_TYPE)},
                  paths);
}

/* `type` is NULL if the dynamic type is unknown. */
static void run_destructor(Walk *walk, State *state, Value address, Type *type, Paths *paths) {
    Function *destroyer = type && !type_is_vague(type) ? model_destroyer(type) : NULL;
    if (destroyer) {
        call_on(walk, state, destroyer, &address, 1, paths);
        return;
    }
    if (!type || type_is_vague(type) || type_has(type, IR_TYPE_INCOMPLETE))
        life_copy_bytes(walk, state, address);
    paths_return(walk, paths, state, value_constant(0));
}

static Type *destroyed_type(Walk *walk, const State *state, Value *address, Type *type, bool is_virtual) {
    if (!is_virtual || !type_has(type, IR_TYPE_VIRTUAL_DESTRUCTOR))
        return type;
    return call_known_type(walk, state, *address, type, address);
}

static void release_storage(Walk *walk, State *state, Value start, const Release *release, Function *deallocator,
                            Paths *paths) {
    if (!deallocator) {
        life_release(walk, state, start, (Status){.release = release});
        paths_return(walk, paths, state, value_constant(0));
        return;
    }
    const Value arguments[] = {start,
                               (release->flags & RELEASE_ARRAY) || type_has(release->type, IR_TYPE_VIRTUAL_DESTRUCTOR)
                                   ? walk_unknown(walk, 1, HINT_HARMLESS)
                                   : value_constant(release->type->ir->size)};
    Release expression = *release;
    expression.deallocator = deallocator;
    walk->step++;
    call_function(walk, state, deallocator,
                  &(Call){.arguments = arguments,
                          .count = G_N_ELEMENTS(arguments),
                          .result_type = walk_type(walk, KEY_INTEGER_TYPE),
                          .for_delete = &expression},
                  paths);
    walk->step--;
}

static bool is_destroying(const Walk *walk, const Function *deallocator) {
    return deallocator && deallocator->ir->parameter_count > 1 &&
           strcmp(walk_type(walk, deallocator->ir->parameters[1].type)->ir->name, "std::destroying_delete_t") == 0;
}

static const Release *describe_delete(Walk *walk, Function *deallocator) {
    const IrInstruction *instruction = walk->instruction;
    uint32_t flags = instruction->flags;
    bool is_array = flags & IR_ARRAY, by_owner = flags & (IR_SHARED_OWNER);
    const Release release = {.site = walk_site(walk),
                             .name = by_owner   ? walk_type(walk, (IrKey)instruction->amount)->ir->name
                                     : is_array ? "delete[]"
                                                : "delete",
                             .family = deallocator ? NULL
                                       : is_array  ? &family_new_array
                                                   : &family_new,
                             .type = walk_type(walk, instruction->type),
                             .deallocator = deallocator,
                             .flags = RELEASE_EXPRESSION | map_flag(flags, IR_ARRAY, RELEASE_ARRAY) |
                                      map_flag(flags, IR_FORM_UNKNOWN, RELEASE_FORM_UNKNOWN) |
                                      map_flag(flags, IR_GLOBAL_SCOPE, RELEASE_GLOBAL_SCOPE) |
                                      map_flag(flags, IR_ALIGNED, RELEASE_ALIGNED_FORM) |
                                      (by_owner ? RELEASE_BY_OWNER : 0) |
                                      (is_destroying(walk, deallocator) ? RELEASE_DESTROYING : 0) |
                                      (instruction->variant ? RELEASE_OF_CONST : 0)};
    return facts_release(&walk->engine->facts, release);
}

static void finish_delete(Walk *walk, State *state, Value start, const Release *release, Function *deallocator,
                          Paths *paths) {
    Type *type = destroyed_type(walk, state, &start, release->type, !(release->flags & RELEASE_ARRAY));
    g_assert(release->type);
    if (type && type != release->type && !(release->flags & RELEASE_GLOBAL_SCOPE))
        deallocator = own_operator(walk, type->ir->operator_delete);
    if (release->flags & RELEASE_DESTROYING) {
        release_storage(walk, state, start, release, deallocator, paths);
        return;
    }
    if (!life_destroy(walk, state, start, (Life){.type = type ? type : release->type, .destroyed_at = release->site},
                      DESTROY_BY_DELETE)) {
        release_storage(walk, state, start, release, NULL, paths);
        return;
    }
    bool has_elements = (release->flags & RELEASE_ARRAY) && type_has(release->type, IR_TYPE_NONTRIVIAL_DESTRUCTOR);
    Paths destroyed = {0};
    run_destructor(walk, state, start, has_elements ? NULL : type, &destroyed);
    for (uint32_t i = 0; i < destroyed.returned.count; i++)
        release_storage(walk, destroyed.returned.states[i], start, release, deallocator, paths);
}

void objects_delete(Walk *walk, State *state, Paths *paths) {
    uint32_t flags = walk->instruction->flags;
    Value value = operand(walk, state, 0);
    Function *deallocator = own_operator(walk, walk->instruction->symbol);
    const Release *release = describe_delete(walk, deallocator);
    faults_note_destroyed(walk->engine->faults, release->type);
    if (value.term)
        faults_note_deletion(walk->engine->faults, (Deletion){release, release->type, walk_is_this(walk, value.term)});
    if (!(flags & IR_BY_OWNER) || (flags & IR_HAND_OVER))
        effect_happen(walk, state, &(Effect){.kind = EFFECT_RELEASE, .value = value, .release = release});
    if ((flags & IR_SHARED_OWNER) == IR_SHARED_OWNER)
        life_release(walk, state, value, (Status){.release = release, .flags = STATUS_PROMISED});
    if (!value.term || condition_is_null(state, value.term->root) || (flags & IR_HAND_OVER))
        paths_return(walk, paths, state, value_constant(0));
    else
        finish_delete(walk, state, value, release, deallocator, paths);
}

void objects_destroy(Walk *walk, State *state, Paths *paths) {
    uint32_t flags = walk->instruction->flags;
    Value address = operand(walk, state, 0);
    Type *static_type = walk_type(walk, walk->instruction->type);
    if (flags & IR_EXPLICIT) {
        faults_note_destroyed(walk->engine->faults, static_type);
        effect_happen(walk, state, &(Effect){.kind = EFFECT_DESTROY, .value = address, .type = static_type});
    }
    Type *type = destroyed_type(walk, state, &address, static_type, flags & IR_VIRTUAL);
    walk->has_reported_double = false;
    const Life destruction = {.type = type ? type : static_type, .destroyed_at = walk_site(walk)};
    if (life_destroy(walk, state, address, destruction, (flags & IR_EXPLICIT) ? DESTROY_EXPLICIT : DESTROY_BY_SCOPE))
        run_destructor(walk, state, address, type, paths);
    else
        paths_return(walk, paths, state, value_constant(0));
}

void objects_copy(Walk *walk, State *state, Paths *paths) {
    const Value arguments[] = {operand(walk, state, 0), operand(walk, state, 1)};
    Function *copier = model_copier(walk_type(walk, walk->instruction->type), walk->instruction->variant);
    /* An implicit copy or move takes along the bytes of any object that was placed in the source. */
    Span placed = arguments[1].term ? state_span(state, ENTRY_LIFE, arguments[1].term->root) : (Span){0, 0};
    if (placed.begin < placed.end && (!copier || walk->instruction->variant == IR_COPY_BYTES))
        life_doubt_objects(walk, state, arguments[1].term->root);
    if (copier && !value_same(arguments[0], arguments[1]))
        call_on(walk, state, copier, arguments, G_N_ELEMENTS(arguments), paths);
    else
        paths_return(walk, paths, state, value_constant(0));
}

void objects_make_empty(Walk *walk, State *state, Value address, Type *type) {
    if (!type_has(type, IR_TYPE_NONTRIVIAL_DESTRUCTOR) || !type_holds_pointers(type))
        return;
    if (containers_is_followed(type)) {
        walk->step++;
        Value storage = life_allocate(walk, state, (Storage){.kind = STORAGE_CONTAINER, .name = "container storage"},
                                      value_constant(0));
        memory_fill(walk, state, storage, (Fill){.size = FILL_ALL_SIZE});
        effect_store(walk, state, address, storage, walk->program->pointer_size);
    }
    for (uint32_t i = 0; i < type->ir->field_count; i++) {
        Value field = value_moved(address, type->ir->fields[i].offset);
        field.place = cells_field(walk->engine->cells, type->ir->key, type->ir->fields[i].key);
        objects_make_empty(walk, state, field, walk_type(walk, type->ir->fields[i].type));
    }
}

static bool is_under_way(const Walk *walk, const Object *object) {

    if (!object->site)
        return walk->function->is_model;
    const IrRange *outer = object->site->range, *inner = &walk->instruction->range;
    return object->site->function == walk->function &&
           (inner->line > outer->line || (inner->line == outer->line && inner->column >= outer->column)) &&
           (inner->line < outer->end_line || (inner->line == outer->end_line && inner->column < outer->end_column));
}

void objects_abandon_unfinished(Walk *walk, State *state) {
    bool initializes = walk->instruction->flags & IR_INITIALIZES_NEW;
    const Term *initialized = initializes ? operand(walk, state, 0).term : NULL;
    for (uint32_t i = state->count; i-- > 0;) {
        Entry *entry = &state->entries[MIN(i, state->count - 1)];
        Term *root = entry->term->root;
        bool is_life = entry_kind(entry) == ENTRY_LIFE;
        const Object *object = is_life                                                   ? entry->life.object
                               : entry_kind(entry) == ENTRY_STATUS && term_storage(root) ? term_storage(root)->object
                                                                                         : NULL;
        if (!object || !(is_under_way(walk, object) || (root == initialized && !(object->flags & OBJECT_PLACED))))
            continue;
        bool is_thrown_by_constructor = initializes && !state->is_speculative;
        if (is_thrown_by_constructor &&
            (object->flags & (OBJECT_UNPAIRED | OBJECT_PLACED | OBJECT_IN_ARENA)) == OBJECT_UNPAIRED && is_life)
            faults_add(walk->engine->faults, (Fault){.rule = &rule_operator_pair,
                                                     .cause = CAUSE_CONSTRUCTOR_THROWS,
                                                     .pointee = pointee_of(walk, state, entry_address(entry), object),
                                                     .function = object->allocator,
                                                     .end = object->site,
                                                     .entry = walk->function});
        if (is_life)
            state_remove(state, entry);
        if (!(object->flags & OBJECT_PLACED) && term_is(root, TERM_STORAGE)) {
            memory_drop(state, root);
            state_flag(walk->arena, state, root, STATUS_SPOILED);
        }
    }
}
