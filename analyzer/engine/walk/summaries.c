#include "engine/walk/summaries.h"

#include "engine/link/classify.h"
#include "engine/models/models.h"

/* Direct callees are summarised beforehand, so only models, destructors and callbacks nest. */
enum { DEEPEST_WALK = 64, MOST_SPECIALIZATIONS = 12, MOST_MODEL_SPECIALIZATIONS = 256 };

struct Specialization {
    Specialization *next;
    Bindings bindings;
    const Summary *summary; /* NULL while it is being made */
};

void summaries_prepare(Engine *engine, Function *function) {
    if (function->is_classified)
        return;
    function->is_classified = true;
    classify_function(engine->program, function);
    const IrBody *model = function->builtin || function->known ? NULL : model_of_function(engine->program, function);
    if (model) {
        function->body = model;
        function->is_model = true;
    }
}

static const Summary *walk_nested(Engine *engine, Function *function, const Bindings *bindings) {
    engine->depth++;
    const Summary *summary = walk_function(engine, function, bindings);
    if (summary->counters && !bindings)
        summary = walk_function(engine, function, &(Bindings){.counters = summary->counters});
    engine->depth--;
    return summary;
}

const Summary *summary_of(Engine *engine, Function *function) {
    summaries_prepare(engine, function);
    if (function->body && function->progress == UNVISITED && engine->depth < DEEPEST_WALK) {
        function->progress = IN_PROGRESS;
        function->summary = walk_nested(engine, function, NULL);
        function->progress = SUMMARISED;
    }
    return function->summary;
}

const Summary *summary_specialized(Engine *engine, Function *function, const Bindings *bindings) {
    uint32_t count = 0;
    for (const Specialization *made = function->specializations; made; made = made->next, count++)
        if (made->bindings.count == bindings->count &&
            memcmp(made->bindings.bindings, bindings->bindings, bindings->count * sizeof(Binding)) == 0)
            return made->summary;
    if (count >= (function->is_model ? MOST_MODEL_SPECIALIZATIONS : MOST_SPECIALIZATIONS) ||
        engine->depth >= DEEPEST_WALK)
        return NULL;
    Specialization *made = ARENA_NEW(engine->program->arena, Specialization, 1);
    *made = (Specialization){function->specializations, *bindings, NULL};
    function->specializations = made;
    made->summary = walk_nested(engine, function, &made->bindings);
    return made->summary;
}

typedef struct {
    Function *function;
    uint32_t next_instruction;
} Frame;

static Function *next_unvisited_callee(Engine *engine, Frame *frame) {
    const IrBody *body = frame->function->body;
    while (frame->next_instruction < body->instruction_count) {
        const IrInstruction *instruction = &body->instructions[frame->next_instruction++];
        Function *callee = instruction->opcode == IR_CALL && instruction->symbol
                               ? program_function(engine->program, instruction->symbol, frame->function->unit)
                               : NULL;
        if (callee && callee->body && callee->progress == UNVISITED)
            return callee;
    }
    return NULL;
}

static void push(Engine *engine, GArray *stack, Function *function) {
    summaries_prepare(engine, function);
    function->progress = IN_PROGRESS;
    const Frame frame = {function, 0};
    g_array_append_val(stack, frame);
}

/* Depth first with a stack of its own, since call chains can be deeper than the machine's. */
static void summarise_from(Engine *engine, GArray *stack, Function *root) {
    for (push(engine, stack, root); stack->len > 0;) {
        Frame *frame = &g_array_index(stack, Frame, stack->len - 1);
        Function *callee = next_unvisited_callee(engine, frame);
        if (callee) {
            push(engine, stack, callee);
            continue;
        }
        frame->function->progress = UNVISITED;
        summary_of(engine, frame->function);
        g_array_set_size(stack, stack->len - 1);
    }
}

void summaries_make_all(Engine *engine) {
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Frame));
    const GPtrArray *definitions = engine->program->definitions;
    for (guint i = 0; i < definitions->len; i++) {
        Function *function = definitions->pdata[i];
        if (function->progress == UNVISITED)
            summarise_from(engine, stack, function);
        /* What follows a destructor's body belongs to it, even if nothing in the project destroys such an object. */
        if ((function->ir->flags & (IR_FUNCTION_DESTRUCTOR | IR_FUNCTION_PATTERN)) == IR_FUNCTION_DESTRUCTOR)
            summary_of(engine, model_destroyer(program_type(engine->program, function->ir->owner)));
    }
}
