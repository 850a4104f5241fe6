#include "engine/walk/unknown.h"

#include "engine/link/classify.h"
#include "engine/walk/effects.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"

/* What an argument points to, going by its parameter. */
typedef struct {
    Type *type;                        /* dependent if unknown */
    bool is_pointer, is_const, is_own; /* own: `this`, or the address of the result */
} Referent;

static Referent referent_of(const Walk *walk, const Function *callee, const Call *call, uint32_t index) {
    if (call->has_result_address && index + 1 == call->count)
        return (Referent){call->result_type, true, false, true};
    if (!callee || index >= callee->ir->parameter_count)
        return (Referent){walk->program->unknown_type, true, false, false};
    const IrParameter *parameter = &callee->ir->parameters[index];
    Type *type = walk_type(walk, parameter->type);
    bool is_this = index == 0 && (callee->ir->flags & IR_FUNCTION_METHOD);
    if (!type_is(type, IR_TYPE_POINTER))
        return (Referent){type, type_is_aggregate(type) || type_is_vague(type), false, false};
    return (Referent){type_element(type), true,
                      parameter->points_to_const || (is_this && (callee->ir->flags & IR_FUNCTION_CONST)), is_this};
}

/* A member stands for itself; any other address may be into an array or a larger object. */
static int64_t extent_of(const Walk *walk, Value address) {
    const Cell *cell = walk_cell(walk, address.place);
    return cell->kind == CELL_FIELD && cell->type->ir->size > 0 ? cell->type->ir->size : FILL_ALL_SIZE;
}

/* Nothing in a string, stream or mutex is followed, and bytes are not followed either. */
static bool is_inert(Referent referent) {
    return type_has(referent.type, IR_TYPE_LIBRARY) && type_is(referent.type, IR_TYPE_RECORD) &&
           !type_holds_pointers(referent.type);
}

static void overwrite(Walk *walk, State *state, Value address, Referent referent, bool is_deep) {
    if (!referent.is_const && !type_has(referent.type, IR_TYPE_CHARACTER) && value_is_pointer(address))
        memory_fill(walk, state, address, (Fill){extent_of(walk, address), walk_instance(walk, 0), is_deep});
}

void unknown_write_arguments(Walk *walk, State *state, const Function *callee, const Call *call) {
    /* The variadic arguments of the printf family are only read. */
    bool scans = strstr(callee->ir->name, "scanf") != NULL;
    for (uint32_t i = 0; i < call->count && (i < callee->ir->parameter_count || scans); i++) {
        Referent referent = referent_of(walk, callee, call, i);
        const Storage *storage = term_storage(value_root(call->arguments[i]));
        if (referent.is_pointer && !(storage && storage->family && storage->family->is_handle) &&
            !(type_is(referent.type, IR_TYPE_RECORD) && g_str_has_suffix(referent.type->ir->name, "FILE")))
            overwrite(walk, state, call->arguments[i], referent, false);
    }
}

/* Gives whether the argument may be kept. */
static bool give_argument(Walk *walk, State *state, Value argument, Referent referent, bool is_library,
                          bool can_keep_text) {
    if (!argument.term)
        return false;
    bool is_text =
        type_has(referent.type, IR_TYPE_CHARACTER) || (type_is(referent.type, IR_TYPE_INTEGER) && referent.is_pointer);
    /* An integer that the library copies may be a pointer in disguise. */
    if (is_library && !referent.is_own && term_is_in(value_root(argument), STORAGE_STACK) && !argument.place)
        memory_escape_contents(walk, state, value_root(argument));
    if (is_inert(referent) && ((is_library && (referent.is_own || referent.is_const)) || argument.place ||
                               !term_is_in(value_root(argument), STORAGE_HEAP)))
        return false;
    bool is_kept = !(is_library && ((is_text && !can_keep_text) || referent.is_own));
    if (is_kept)
        memory_escape(walk, state, argument);
    if (referent.is_pointer)
        overwrite(walk, state, argument, referent, true);
    return is_kept && value_is_pointer(argument);
}

/* Code that is not here may destroy objects in what it is given, though an object's own method will not. */
static void give_to_missing_code(Walk *walk, State *state, Value argument, const Function *callee) {
    const Object *object = value_is_pointer(argument) ? life_object_at(state, argument) : NULL;
    if (!value_is_pointer(argument) || term_is_in(value_root(argument), STORAGE_LITERAL) ||
        (object && (object->flags & OBJECT_PLACED) && callee->ir->owner &&
         type_related(object->type, walk_type(walk, callee->ir->owner))))
        return;
    walk->flags |= SUMMARY_CALLS_MISSING_CODE;
    life_copy_bytes(walk, state, argument);
}

static bool is_void_pointer(const Type *type) {
    return type_is(type, IR_TYPE_POINTER) && type_is(type_element(type), IR_TYPE_VOID);
}

/* The only void * parameter from `first` on; -1 if there is not exactly one. */
static int only_void_pointer(const Walk *walk, const Function *function, uint32_t first) {
    int found = -1;
    for (uint32_t i = first; i < function->ir->parameter_count; i++) {
        if (!is_void_pointer(walk_type(walk, function->ir->parameters[i].type)))
            continue;
        if (found >= 0)
            return -1;
        found = (int)i;
    }
    return found;
}

/* A callback that is handed over with one void * gets that pointer back, as with pthread_create. */
static void pass_user_data(Walk *walk, State *state, const Function *callee, const Call *call, Function *callback) {
    int data = only_void_pointer(walk, callee, 0), parameter = only_void_pointer(walk, callback, 0);
    if (data < 0 || parameter < 0 || (uint32_t)data >= call->count || !callback->body)
        return;
    Value value = call->arguments[data];
    value.travels = trail_add(&walk->engine->facts, value.travels, STEP_PASSED, walk_site(walk), callee->ir->name);
    effect_pass(walk, state, value, cells_input(walk->engine->cells, callback, (uint32_t)parameter));
}

/* What a thread stores under a key goes to the destructor that the key was made with. */
static void pass_thread_data(Walk *walk, State *state, const Function *callee, const Call *call) {
    Value key = call_argument(call, 0), second = call_argument(call, 1);
    const char *name = callee->ir->name;
    Cells *cells = walk->engine->cells;
    if (call->count != 2 || !key.term || !second.term)
        return;
    if (term_is(second.term, TERM_FUNCTION) &&
        (strcmp(name, "pthread_key_create") == 0 || strcmp(name, "tss_create") == 0)) {
        const IndirectCall *destructor =
            cells_indirect_call(cells, (IndirectCall){.instruction = walk->instruction, .site = walk_site(walk)});
        effect_pass(walk, state, second, destructor->first);
        cells_edge(cells,
                   (Edge){.from = cells_contents(cells, value_place(&walk->terms, key)), .to = destructor->first + 2});
    } else if (term_is(key.term, TERM_LOAD) &&
               (strcmp(name, "pthread_setspecific") == 0 || strcmp(name, "tss_set") == 0)) {
        effect_pass(walk, state, second, cells_contents(cells, term_node(&walk->terms, key.term)));
    }
}

/* The last call of a branch may be a fatal error handler that is not declared as one. */
static void doubt_return(const Walk *walk, State *state) {
    const IrBody *body = walk->function->body;
    const IrBlock *block = &body->blocks[walk->block];
    if (block->exit != IR_JUMP || walk->instruction->result != IR_NONE ||
        walk->instruction != &body->instructions[block->first_instruction + block->instruction_count - 1])
        return;
    for (uint32_t i = 0; i < state->count; i++)
        if (entry_kind(&state->entries[i]) == ENTRY_STATUS && (state->entries[i].status.flags & STATUS_RELEASED))
            state->entries[i].status.flags |= STATUS_DOUBTFUL;
}

void unknown_call(Walk *walk, State *state, Function *callee, const Call *call, CellId result, Paths *paths) {
    bool is_library = callee && function_is_library(callee);
    bool is_system = callee && (callee->ir->flags & IR_FUNCTION_SYSTEM) && !(callee->ir->flags & IR_FUNCTION_VIRTUAL);
    bool can_keep_text =
        is_library && ((callee->ir->owner && type_holds_pointers(walk_type(walk, callee->ir->owner))) ||
                       (call->has_result_address && type_holds_pointers(call->result_type)));
    bool runs_project_code = !is_system && !is_library, keeps = false;
    for (uint32_t i = 0; i < call->count; i++) {
        Value argument = call->arguments[i];
        if (term_is(argument.term, TERM_FUNCTION)) {
            Function *callback = (Function *)argument.term->key.subject;
            runs_project_code |= callback->ir->body != NULL;
            if (callee && !callee->body)
                pass_user_data(walk, state, callee, call, callback);
        }
        if (callee && !callee->body && !is_system && !is_library &&
            !(callee->ir->flags & (IR_FUNCTION_VIRTUAL | IR_FUNCTION_CONSTRUCTOR | IR_FUNCTION_DESTRUCTOR)))
            give_to_missing_code(walk, state, argument, callee);
        keeps |= give_argument(walk, state, argument, referent_of(walk, callee, call, i), is_library, can_keep_text);
    }
    if (is_system)
        pass_thread_data(walk, state, callee, call);
    if (callee && (callee->ir->flags & IR_FUNCTION_NORETURN))
        return;
    if (runs_project_code) {
        memory_run_unknown_code(walk, state);
        doubt_return(walk, state);
    }
    bool is_pure = callee && (callee->ir->flags & IR_FUNCTION_PURE) && call->count <= 2 &&
                   type_is(call->result_type, IR_TYPE_INTEGER);
    unsigned hints = hints_for_type(call->result_type) | (runs_project_code || keeps ? 0 : HINT_HARMLESS);
    Value value = is_pure ? value_pure_call(&walk->terms, callee, call_argument(call, 0), call_argument(call, 1),
                                            walk_instance(walk, 0))
                          : term_opaque(&walk->terms, walk_instance(walk, 0), result, hints);
    if (type_is(call->result_type, IR_TYPE_VOID) || call->has_result_address)
        value = value_constant(0);
    /* A stream operator or an assignment gives back its first argument. */
    if (is_library && call->count > 0 && type_has(call->result_type, IR_TYPE_REFERENCE) &&
        type_element(call->result_type) == referent_of(walk, callee, call, 0).type)
        value = call->arguments[0];
    paths_return(walk, paths, state, value);
}
