#include "engine/walk/known.h"

#include "engine/link/classify.h"
#include "engine/walk/conditions.h"
#include "engine/walk/effects.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"
#include "engine/walk/unknown.h"

/* The table counts arguments without `this`. */
static int position(const Function *callee, int index) {
    return index < 0 ? -1 : index + ((callee->ir->flags & IR_FUNCTION_METHOD) ? 1 : 0);
}

static Value argument(const Function *callee, const Call *call, int index) {
    return call_argument(call, (uint32_t)position(callee, index));
}

Storage known_storage(const Program *program, const Function *callee, const Site *site) {
    Storage storage = {
        .kind = STORAGE_HEAP, .site = site, .name = callee->ir->name, .alignment = program->new_alignment};
    if (callee->builtin == BUILTIN_NEW || callee->builtin == BUILTIN_NEW_ARRAY) {
        OperatorForm form = classify_operator_form(program, callee);
        storage.family = callee->builtin == BUILTIN_NEW ? &family_new : &family_new_array;
        storage.flags = (form.nothrow ? STORAGE_MAY_BE_NULL : 0) | (form.alignment ? STORAGE_ALIGNED_FORM : 0);
        storage.alignment = form.alignment ? 0 : storage.alignment;
    } else if (callee->known && callee->known->allocates != ARGUMENT_NONE) {
        const KnownFunction *known = callee->known;
        storage.family = known->family;
        storage.flags = STORAGE_MAY_BE_NULL | (known->releases != ARGUMENT_NONE ? STORAGE_REALLOCATED : 0);
        bool is_plain = strcmp(known->family->name, "malloc") == 0 && known->alignment == ARGUMENT_NONE &&
                        known->size != ARGUMENT_NONE && !strstr(known->name, "valloc");
        storage.alignment = is_plain ? storage.alignment : 0;
    }
    return storage;
}

int known_release(const Program *program, const Function *callee, const Site *site, Release *release) {
    *release = (Release){.site = site, .name = callee->ir->name};
    if (callee->builtin == BUILTIN_DELETE || callee->builtin == BUILTIN_DELETE_ARRAY) {
        release->family = callee->builtin == BUILTIN_DELETE ? &family_new : &family_new_array;
        release->flags = classify_operator_form(program, callee).alignment ? RELEASE_ALIGNED_FORM : 0;
        return 0;
    }
    if (!callee->known)
        return -1;
    release->family = callee->known->family;
    release->flags = callee->known->allocates != ARGUMENT_NONE ? RELEASE_REALLOCATES : 0;
    return position(callee, callee->known->releases);
}

static int64_t constant_or_zero(Value value) {
    return value.term || value.offset < 0 || value.offset > INT32_MAX ? 0 : value.offset;
}

static void release_value(Walk *walk, State *state, Value value, Release release, Term *heir, Value size) {
    if (walk->instruction->opcode == IR_CALL && walk->instruction->amount)
        release.argument_type = walk_type(walk, (IrKey)walk->instruction->amount);
    const Status status = {.release = facts_release(&walk->engine->facts, release), .heir = heir};
    const Type *named = release.argument_type;
    if ((!named || type_is(named, IR_TYPE_VOID)) && value.term && value.offset == 0 && !term_is_concrete(value.term))
        named = memory_pointee_type(walk, value.term);
    /* A C structure has no new expression to tell how its objects are made. */
    if (named && type_has(named, IR_TYPE_POLYMORPHIC))
        faults_note_deletion(walk->engine->faults, (Deletion){status.release, named, walk_is_this(walk, value.term)});
    life_judge_and_release(walk, state, value, status, size);
}

static Value call_operator(Walk *walk, State *state, const Function *callee, const Call *call) {
    OperatorForm form = classify_operator_form(walk->program, callee);
    int64_t alignment = form.alignment ? constant_or_zero(call_argument(call, form.alignment)) : 0;
    Release release;
    if (known_release(walk->program, callee, walk_site(walk), &release) == 0) {
        release.alignment = (int32_t)alignment;
        release_value(walk, state, call_argument(call, 0), release, NULL,
                      form.size ? call_argument(call, form.size) : value_constant(0));
        return value_constant(0);
    }
    Storage storage = known_storage(walk->program, callee, walk_site(walk));
    storage.alignment = form.alignment ? alignment : storage.alignment;
    return life_allocate(walk, state, storage, call_argument(call, 0));
}

static bool points_to_numbers(const Walk *walk, Value address) {
    const Type *type = address.place  ? walk_cell(walk, address.place)->type
                       : address.term ? memory_pointee_type(walk, address.term->root)
                                      : NULL;
    return type &&
           (type_is(type_innermost(type), IR_TYPE_OTHER) ||
            (type_is(type_innermost(type), IR_TYPE_INTEGER) && !(hints_for_type(type_innermost(type)) & HINT_WIDE)));
}

/* Which elements go where is not followed, but they stay in their cells. */
static void carry_elements(Walk *walk, State *state, Value to, Value from) {
    if (points_to_numbers(walk, to) || points_to_numbers(walk, from))
        return;
    Value element = value_add(&walk->terms, from, walk_unknown(walk, 1, HINT_HARMLESS), 1, 0);
    Value copied = memory_unknown(walk, element, 0, HINT_POINTER);
    effect_happen(walk, state, &(Effect){.kind = EFFECT_FLOW, .value = copied, .target = to});
}

static void copy_bytes(Walk *walk, State *state, const Function *callee, Value to, Value from, Value size) {
    const Cell *member = walk_cell(walk, to.place);
    bool is_text = (member->type && type_has(type_innermost(member->type), IR_TYPE_CHARACTER)) ||
                   term_is_in(value_root(from), STORAGE_LITERAL);
    if (callee->builtin == BUILTIN_COPY_BYTES && from.term && !is_text) {
        carry_elements(walk, state, to, from);
        life_copy_bytes(walk, state, from);
    }
    int64_t extent = constant_or_zero(size)          ? size.offset
                     : member->field && member->type ? member->type->ir->size
                                                     : INT32_MAX;
    bool is_zero =
        callee->builtin == BUILTIN_SET_BYTES && value_same(from, value_constant(0)) && constant_or_zero(size);
    if (!is_text || !member->type)
        memory_fill(walk, state, to, (Fill){extent, is_zero ? 0 : walk_instance(walk, 0), false});
}

static Value call_builtin(Walk *walk, State *state, const Function *callee, const Call *call) {
    switch (callee->builtin) {
    case BUILTIN_IN_PLACE:
        return call_argument(call, 1);
    case BUILTIN_DYNAMIC_CAST:
        return call_argument(call, 0);
    case BUILTIN_ALLOCA:
        return life_allocate(walk, state, (Storage){.kind = STORAGE_STACK, .site = walk_site(walk), .name = "alloca"},
                             call_argument(call, 0));
    case BUILTIN_CONTAINER_STORAGE:
        return life_allocate(walk, state, (Storage){.kind = STORAGE_CONTAINER, .name = callee->ir->name},
                             value_constant(0));
    case BUILTIN_COPY_BYTES:
    case BUILTIN_SET_BYTES:
        copy_bytes(walk, state, callee, call_argument(call, 0), call_argument(call, 1), call_argument(call, 2));
        return call_argument(call, 0);
    default:
        return call_operator(walk, state, callee, call);
    }
}

static Value allocate(Walk *walk, State *state, const Function *callee, const Call *call) {
    const KnownFunction *known = callee->known;
    Storage storage = known_storage(walk->program, callee, walk_site(walk));
    if (known->alignment != ARGUMENT_NONE)
        storage.alignment = constant_or_zero(argument(callee, call, known->alignment));
    Value size = argument(callee, call, known->size);
    if (known->count != ARGUMENT_NONE)
        size = value_compute(&walk->terms, IR_MULTIPLY, size, argument(callee, call, known->count),
                             walk_instance(walk, 1));
    Value block = life_allocate(walk, state, storage, known->size == ARGUMENT_NONE ? value_constant(0) : size);
    if (known->zeroes && known->releases == ARGUMENT_NONE)
        memory_fill(walk, state, block, (Fill){.size = FILL_ALL_SIZE});
    return block;
}

static Value allocate_and_release(Walk *walk, State *state, const Function *callee, const Call *call, Value result) {
    const KnownFunction *known = callee->known;
    Value block = known->allocates != ARGUMENT_NONE ? allocate(walk, state, callee, call) : value_constant(0);
    int64_t size = walk->program->pointer_size;
    Release release;
    if (known_release(walk->program, callee, walk_site(walk), &release) >= 0) {
        Value holder = argument(callee, call, known->releases);
        Value old = known->releases_address ? memory_load(walk, state, holder, HINT_POINTER) : holder;
        if (block.term && old.term)
            carry_elements(walk, state, block, old);
        release_value(walk, state, old, release,
                      known->allocates == ARGUMENT_RESULT && !known->always_releases ? block.term : NULL,
                      value_constant(0));
        if (block.term && old.term &&
            ((state_status(state, old.term->root) & STATUS_SPOILED) ||
             (term_is(old.term->root, TERM_STORAGE) && !term_is_in(old.term->root, STORAGE_HEAP))))
            life_spoil(walk, state, block.term);
        if (known->releases_address && !block.term)
            memory_store(walk, state, holder, block);
    }
    if (known->allocates < 0)
        return known->allocates == ARGUMENT_RESULT ? block : result;
    if (known->failure == FAILURE_UNKNOWN)
        memory_escape(walk, state, block);
    effect_store(walk, state, argument(callee, call, known->allocates), block, size);
    if (known->failure == FAILURE_NONZERO || known->failure == FAILURE_NEGATIVE) {
        /* Here the result tells of a failure, so the block is no null pointer. */
        condition_assume(walk, state, condition_of(walk, block, true), (Fact){0});
        return term_bounded(&walk->terms, walk_instance(walk, 2), 0, known->failure == FAILURE_NONZERO ? 0 : INT64_MAX,
                            HINT_HARMLESS);
    }
    return result;
}

static void fail_to_allocate(Walk *walk, const State *state, const KnownFunction *known, Paths *paths) {
    State *failed = state_copy(walk->arena, state);
    failed->is_out_of_memory = true;
    Value result = known->failure == FAILURE_NEGATIVE ? value_constant(-1) : walk_unknown(walk, 5, HINT_HARMLESS);
    condition_assume(walk, failed, condition_of(walk, result, true), (Fact){0});
    paths_return(walk, paths, failed, result);
}

/* Continues with the caller's buffer if there is one, and gives whether there may be none. */
static bool use_given_buffer(Walk *walk, State *state, Value buffer, Paths *paths) {
    Answer is_given = condition_decide(walk, state, buffer);
    if (is_given == ANSWER_NO)
        return true;
    State *given = is_given == ANSWER_YES ? state : state_copy(walk->arena, state);
    if (given != state) {
        condition_assume(walk, given, condition_of(walk, buffer, true), (Fact){0});
        condition_assume(walk, state, condition_of(walk, buffer, false), (Fact){0});
    }
    /* It may fail, so the result is the buffer or null. */
    paths_return(walk, paths, state_copy(walk->arena, given), value_constant(0));
    paths_return(walk, paths, given, buffer);
    return given != state;
}

static bool has_shape(const Function *callee, const Call *call) {
    const KnownFunction *known = callee->known;
    const int indexes[] = {known->allocates, known->only_if_null, known->releases, known->returns_argument,
                           known->points_into};
    for (size_t i = 0; i < G_N_ELEMENTS(indexes); i++)
        if (position(callee, indexes[i]) >= (int)call->count)
            return false;
    return !call->has_result_address;
}

bool known_call(Walk *walk, State *state, const Function *callee, const Call *call, Paths *paths) {
    for (uint32_t i = 0; i < call->count; i++)
        if (call->arguments[i].term)
            call->arguments[i].term->root->is_ever_used = true;
    if (callee->builtin == BUILTIN_DYNAMIC_CAST && call_argument(call, 0).term) {
        State *failed = state_copy(walk->arena, state);
        memory_escape(walk, failed, call_argument(call, 0));
        paths_return(walk, paths, failed, value_constant(0));
    }
    if (callee->builtin) {
        paths_return(walk, paths, state, call_builtin(walk, state, callee, call));
        return true;
    }
    const KnownFunction *known = callee->known;
    if (!has_shape(callee, call))
        return false;
    if (known->only_if_null != ARGUMENT_NONE &&
        !use_given_buffer(walk, state, argument(callee, call, known->only_if_null), paths))
        return true;
    for (uint32_t i = 0; i < call->count && !known->keeps_nothing && !known->is_pure; i++)
        if ((int)i != position(callee, known->releases) && (int)i != position(callee, known->allocates))
            memory_escape(walk, state, call->arguments[i]);
    /* Bytes that are written out may come back, as pointers do through a pipe. */
    for (uint32_t i = 0; i < MIN(call->count, callee->ir->parameter_count) && !known->is_pure; i++)
        if (call->arguments[i].term && callee->ir->parameters[i].points_to_const &&
            type_is(type_element(walk_type(walk, callee->ir->parameters[i].type)), IR_TYPE_VOID))
            memory_escape_contents(walk, state, call->arguments[i].term->root);
    if (!known->is_pure && known->releases == ARGUMENT_NONE && known->allocates < 0)
        unknown_write_arguments(walk, state, callee, call);
    Value result = type_is(call->result_type, IR_TYPE_VOID)
                       ? value_constant(0)
                       : walk_unknown(walk, 2, hints_for_type(call->result_type) | HINT_HARMLESS);
    if (known->returns_argument != ARGUMENT_NONE) {
        result = argument(callee, call, known->returns_argument);
    } else if (known->points_into != ARGUMENT_NONE) {
        Value text = argument(callee, call, known->points_into);
        Value distance = term_bounded(&walk->terms, walk_instance(walk, 3), 0, INT64_MAX, HINT_HARMLESS);
        if (term_is_in(value_root(text), STORAGE_HEAP) || term_is(value_root(text), TERM_PARAMETER)) {
            paths_return(walk, paths, state_copy(walk->arena, state), value_constant(0));
            result = value_add(&walk->terms, text, distance, 1, walk_instance(walk, 4));
        }
    } else if (known->is_pure && call->count <= 2) {
        result = value_pure_call(&walk->terms, callee, call_argument(call, 0), call_argument(call, 1),
                                 walk_instance(walk, 2));
    }
    if (known->allocates >= 0 && (known->failure == FAILURE_NONZERO || known->failure == FAILURE_NEGATIVE))
        fail_to_allocate(walk, state, known, paths);
    result = allocate_and_release(walk, state, callee, call, result);
    if (!(callee->ir->flags & IR_FUNCTION_NORETURN))
        paths_return(walk, paths, state, result);
    return true;
}
