#include "engine/walk/calls.h"

#include "engine/link/dispatch.h"
#include "engine/walk/apply.h"
#include "engine/walk/effects.h"
#include "engine/walk/known.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/summaries.h"
#include "engine/walk/unknown.h"

/* More overriders than this share so little that passing pointers to all of them only makes noise. */
enum { MOST_VIRTUAL_TARGETS = 24, MOST_REFINEMENTS = 3, MOST_WORK_REPEATED = 1500 };

static uint64_t want_hash(Want want) {
    return hash_mix(hash_mix(want.value.term->hash, (uint64_t)want.value.offset), want.kind);
}

static const void *find_binding(const Bindings *bindings, uint64_t want) {
    for (uint32_t i = 0; bindings && i < bindings->count; i++)
        if (bindings->bindings[i].want == want)
            return bindings->bindings[i].subject;
    return NULL;
}

static const void *ask_caller(Walk *walk, Want want) {
    const Term *term = want.value.term;
    if (!term || !term->root->is_outer || term_is(term->root, TERM_STORAGE))
        return NULL;
    const void *bound = find_binding(walk->bindings, want_hash(want));
    bool is_new = !bound;
    for (uint32_t i = 0; i < walk->want_count; i++)
        is_new &= want_hash(walk->wants[i]) != want_hash(want);
    if (is_new && walk->want_count < MOST_WANTS)
        walk->wants[walk->want_count++] = want;
    return bound;
}

Function *call_known_function(Walk *walk, Value value) {
    if (term_is(value.term, TERM_FUNCTION))
        return (Function *)value.term->key.subject;
    return (Function *)ask_caller(walk, (Want){WANT_FUNCTION, value, NULL});
}

Type *call_known_type(Walk *walk, const State *state, Value address, Type *static_type, Value *start) {
    Type *type = life_dynamic_type(state, address, static_type, start);
    if (type)
        return type;
    type = (Type *)ask_caller(walk, (Want){WANT_TYPE, address, static_type});
    int64_t offset = 0;
    if (!type || !type_derives_from(type, static_type, &offset))
        return NULL;
    *start = value_moved(address, -offset);
    return type;
}

/* Adds what this path knows of the summary's wants, and gives whether that was anything new. */
static bool bind_wants(Walk *walk, const State *state, const Translation *translation, Bindings *bindings) {
    uint32_t count = bindings->count;
    for (uint32_t i = 0; i < translation->summary->want_count && bindings->count < MOST_WANTS; i++) {
        Want want = translation->summary->wants[i];
        Value value = translate_value(translation, want.value), start;
        const void *subject = want.kind == WANT_FUNCTION ? (const void *)call_known_function(walk, value)
                                                         : call_known_type(walk, state, value, want.type, &start);
        if (subject && !find_binding(bindings, want_hash(want)))
            bindings->bindings[bindings->count++] = (Binding){want_hash(want), subject};
    }
    return bindings->count > count;
}

static bool call_summary(Walk *walk, State *state, Function *callee, const Call *call, Paths *paths) {
    const Summary *summary = summary_of(walk->engine, callee);
    if (!summary)
        return false;
    callee->is_called = true;
    Translation translation = translate_summary(walk, state, callee, summary, call);
    Bindings bindings = {.counters = summary->counters};
    for (int i = 0; i < MOST_REFINEMENTS && !walk->is_over_budget && summary->work <= MOST_WORK_REPEATED &&
                    bind_wants(walk, state, &translation, &bindings);
         i++) {
        summary = summary_specialized(walk->engine, callee, &bindings);
        if (!summary)
            break;
        translation = translate_summary(walk, state, callee, summary, call);
    }
    return apply_summary(&translation, state, paths);
}

/* The fields of a record have cells of their own, and a reference to one is seldom released. */
static bool needs_cell(const Walk *walk, const Function *callee, uint32_t index) {
    if (callee->summary && !(callee->summary->passed_inputs & (1ULL << (index % 64))))
        return false;
    Type *type =
        walk_type(walk, index < callee->ir->parameter_count ? callee->ir->parameters[index].type : callee->ir->result);
    Type *record = type_unreferenced(type);
    return !type_is(record, IR_TYPE_RECORD) ||
           ((type_has(record, IR_TYPE_LIBRARY) || type_known_owner(record)) && type_holds_pointers(record));
}

/* Sends the arguments to a body that cannot be followed here, and gives the cell of its result. */
static CellId pass_through_cells(Walk *walk, State *state, Function *callee, const Call *call) {
    for (uint32_t i = 0; i < call->count && i < function_input_count(callee); i++) {
        Value argument = call->arguments[i];
        if (!needs_cell(walk, callee, i))
            continue;
        if (value_is_pointer(argument))
            argument.travels =
                trail_add(&walk->engine->facts, argument.travels, STEP_PASSED, walk_site(walk), callee->ir->name);
        effect_pass(walk, state, argument, cells_input(walk->engine->cells, callee, i));
    }
    return cells_result(walk->engine->cells, callee);
}

static bool is_last_act(const Walk *walk) {
    const IrBody *body = walk->function->body;
    const IrBlock *block = &body->blocks[walk->block];
    if (walk->instruction != &body->instructions[block->first_instruction + block->instruction_count - 1])
        return false;
    if (block->exit == IR_JUMP && body->blocks[block->next[0]].instruction_count == 0)
        block = &body->blocks[block->next[0]];
    return block->exit == IR_RETURN &&
           (block->operand.kind == IR_UNKNOWN ||
            (block->operand.kind == IR_REGISTER && block->operand.value == walk->instruction->result));
}

/* A function that only calls itself with other numbers ends as its other paths do, with those numbers unknown. Gives
 * whether this walk has them so. */
static bool only_recounts(Walk *walk, const State *state, const Call *call) {
    const IrFunction *ir = walk->function->ir;
    bool is_idle = call->count == ir->parameter_count && call->count <= 64 && is_last_act(walk);
    for (uint32_t i = 0; i < state->count; i++)
        is_idle &= entry_kind(&state->entries[i]) == ENTRY_FACT;
    uint64_t counters = 0;
    for (uint32_t i = 0; i < call->count && is_idle; i++) {
        Value argument = call->arguments[i];
        if (term_is(argument.term, TERM_PARAMETER) && argument.term->key.instance == i && argument.offset == 0)
            continue;
        counters |= 1ULL << i;
        is_idle = type_is(walk_type(walk, ir->parameters[i].type), IR_TYPE_INTEGER);
    }
    walk->counters |= is_idle ? counters : 0;
    return is_idle && walk->bindings && !(counters & ~walk->bindings->counters);
}

void call_function(Walk *walk, State *state, Function *callee, const Call *call, Paths *paths) {
    if (callee)
        summaries_prepare(walk->engine, callee);
    if (callee && (callee->builtin || callee->known)) {
        if (known_call(walk, state, callee, call, paths))
            return;
    } else if (callee && callee->body) {
        if (callee == walk->function && only_recounts(walk, state, call))
            return;
        if (!call_summary(walk, state, callee, call, paths))
            unknown_call(walk, state, callee, call, pass_through_cells(walk, state, callee, call), paths);
        return;
    }
    /* A template's own body still says how it releases, though not where its fields are. */
    Function *pattern =
        callee && callee->ir->pattern ? program_function(walk->program, callee->ir->pattern, NULL) : NULL;
    bool has_pattern = pattern && pattern->body && pattern->ir->parameter_count == callee->ir->parameter_count;
    unknown_call(walk, state, callee, call, has_pattern ? pass_through_cells(walk, state, pattern, call) : 0, paths);
}

static void call_any_target(Walk *walk, State *state, Function *method, const GPtrArray *targets, const Call *call,
                            Paths *paths) {
    CellId result = 0;
    for (guint i = 0; i < targets->len && targets->len <= MOST_VIRTUAL_TARGETS; i++) {
        /* The receiver chooses the target, so it does not reach them all. */
        Value *arguments = arena_copy(walk->arena, call->arguments, call->count * sizeof(Value));
        arguments[0] = value_constant(0);
        Call without_receiver = *call;
        without_receiver.arguments = arguments;
        CellId from = pass_through_cells(walk, state, targets->pdata[i], &without_receiver);
        if (!type_is(call->result_type, IR_TYPE_POINTER))
            continue;
        result = result ? result : cells_add(walk->engine->cells, 1);
        cells_edge(walk->engine->cells, (Edge){.from = from, .to = result, .flags = FLOW_CHOSEN});
    }
    unknown_call(walk, state, method, call, result, paths);
}

static void call_virtual(Walk *walk, State *state, Function *method, Value *arguments, const Call *call, Paths *paths) {
    Type *declaring = walk_type(walk, method->ir->owner);
    const GPtrArray *targets = dispatch_targets(walk->program, method);
    /* While an object is built or destroyed, it is of the class that does so. */
    bool is_unfinished = (walk->function->ir->flags & (IR_FUNCTION_CONSTRUCTOR | IR_FUNCTION_DESTRUCTOR)) &&
                         walk_is_this(walk, arguments[0].term);
    Value start;
    Type *dynamic = is_unfinished      ? walk_type(walk, walk->function->ir->owner)
                    : targets->len > 1 ? call_known_type(walk, state, arguments[0], declaring, &start)
                                       : life_dynamic_type(state, arguments[0], declaring, &start);
    Function *target = dynamic             ? dispatch_resolve(walk->program, method, dynamic)
                       : targets->len == 1 ? targets->pdata[0]
                                           : NULL;
    /* A library's class has overriders of its own. */
    if (!target || (!dynamic && (method->ir->flags & IR_FUNCTION_SYSTEM))) {
        call_any_target(walk, state, method, targets, call, paths);
        return;
    }
    int64_t offset = 0;
    type_derives_from(walk_type(walk, target->ir->owner), declaring, &offset);
    arguments[0] = value_moved(arguments[0], -offset);
    call_function(walk, state, target, call, paths);
}

static void call_indirect(Walk *walk, State *state, Value pointer, const Call *call, Paths *paths) {
    Function *callee = call_known_function(walk, pointer);
    if (callee) {
        walk->is_callee_bound = term_is(pointer.term, TERM_LOAD);
        call_function(walk, state, callee, call, paths);
        walk->is_callee_bound = false;
        return;
    }
    CellId home = term_is(pointer.term, TERM_LOAD) ? pointer.term->key.cell : 0;
    const IndirectCall *cells = cells_indirect_call(
        walk->engine->cells,
        (IndirectCall){.instruction = walk->instruction, .site = walk_site(walk), .callee_home = home});
    effect_pass(walk, state, pointer, cells->first);
    for (uint32_t i = 0; i < call->count; i++)
        effect_pass(walk, state, call->arguments[i], cells->first + 2 + i);
    unknown_call(walk, state, NULL, call, cells->first + 1, paths);
}

void call_execute(Walk *walk, State *state, Paths *paths) {
    const IrInstruction *instruction = walk->instruction;
    Value *values = arena_reserve(walk->arena, instruction->operand_count * sizeof(Value));
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        values[i] = walk_operand(walk, state, walk->function->body->operands[instruction->first_operand + i]);
    uint32_t first = (instruction->flags & IR_INDIRECT) ? 1 : 0;
    const Call call = {.arguments = values + first,
                       .count = instruction->operand_count - first,
                       .has_result_address = instruction->flags & IR_RESULT_ADDRESS,

                       .result_type = walk_type(walk, instruction->type)};
    Function *callee = first ? NULL : program_function(walk->program, instruction->symbol, walk->function->unit);
    if (first)
        call_indirect(walk, state, values[0], &call, paths);
    else if (callee && (instruction->flags & IR_VIRTUAL) && call.count > 0)
        call_virtual(walk, state, callee, values, &call, paths);
    else
        call_function(walk, state, callee, &call, paths);
}
