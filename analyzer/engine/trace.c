#include "engine/trace.h"

enum { MOST_STEPS = 32 };

typedef struct {
    Arena *arena;
    Step *steps;
    uint32_t count;
    const Spot *last;
} Trace;

Location trace_location(const Site *site, Arena *arena) {
    if (!site)
        return (Location){0};
    const IrFunction *function = site->function ? site->function->ir : NULL;
    const IrRange *range = site->range;
    return (Location){arena_strdup(arena, site->spot->path),
                      range->line,
                      range->column,
                      range->end_line,
                      range->end_column,
                      function ? arena_strdup(arena, function->name) : NULL,
                      site->in_macro,
                      function && (function->pattern || (function->flags & IR_FUNCTION_PATTERN)),
                      site->is_system};
}

const Site *trace_origin_site(const Fault *fault) {
    const Pointee *pointee = fault->pointee;
    if (!pointee->storage)
        return pointee->object ? pointee->object->site : NULL;
    const Site *site = pointee_site(pointee);
    for (const Trail *step = fault->travels; step && !pointee_site(pointee); step = step->rest)
        site = step->site;
    return site;
}

const Site *trace_acquisition_site(const Fault *fault) {
    return fault->rule == &rule_leak && fault->travels ? fault->travels->site : trace_origin_site(fault);
}

static void add_step(Trace *trace, const Site *site, const char *message, bool is_end) {
    if (!site || (!is_end && (site->spot == trace->last || site->is_system)) || trace->count == MOST_STEPS)
        return;
    trace->last = site->spot;
    trace->steps[trace->count++] = (Step){trace_location(site, trace->arena), arena_strdup(trace->arena, message)};
}

static void add_trail_step(Trace *trace, const Trail *step) {
    const char *verb = step->kind == STEP_STORED   ? "stored in"
                       : step->kind == STEP_PASSED ? "passed to"
                                                   : "returned by";
    if (step->kind != STEP_WRITTEN)
        add_step(trace, step->site, step->name ? arena_printf(trace->arena, "%s %s", verb, step->name) : "stored here",
                 false);
}

static void add_travels(Trace *trace, const Trail *travels) {
    if (travels) {
        add_travels(trace, travels->rest);
        add_trail_step(trace, travels);
    }
}

static void add_calls(Trace *trace, const Trail *calls) {
    for (; calls; calls = calls->rest)
        add_step(trace, calls->site, arena_printf(trace->arena, "calls %s", calls->name), false);
}

static Form storage_form(const Storage *storage) {
    static const Form forms[] = {[STORAGE_HEAP] = FORM_FUNCTION, [STORAGE_STACK] = FORM_STACK,
                                 [STORAGE_STATIC] = FORM_STATIC, [STORAGE_LITERAL] = FORM_LITERAL,
                                 [STORAGE_MEMBER] = FORM_NONE,   [STORAGE_CONTAINER] = FORM_NONE};
    return storage->object ? ((storage->object->flags & OBJECT_ARRAY) ? FORM_ARRAY : FORM_SCALAR)
                           : forms[storage->kind];
}

static End typed(End end, const Type *type, Arena *arena) {
    end.name = arena_strdup(arena, end.name);
    if (type) {
        end.type = arena_strdup(arena, type->ir->name);
        end.size = type->ir->size;
        end.alignment = type->ir->alignment;
    }
    return end;
}

static End storage_end(const Fault *fault, const Site *site, Arena *arena) {
    const Storage *storage = fault->pointee->storage;
    const End end = {trace_location(site, arena), storage_form(storage), storage->name, NULL,
                     fault->pointee->size,        storage->alignment,    false};
    return typed(end, storage->object ? storage->object->type : NULL, arena);
}

static End origin_end(const Fault *fault, Arena *arena) {
    const Object *object = fault->pointee ? fault->pointee->object : NULL;
    if (fault->function) {
        const Function *function = fault->function;
        const Site *site =
            program_site((Program *)fault->program, function->unit, function, &function->ir->range, false);
        return typed((End){.location = trace_location(site, arena), .form = FORM_FUNCTION, .name = function->ir->name},
                     object ? object->type : NULL, arena);
    }
    if (!object)
        return fault->pointee && fault->pointee->storage ? storage_end(fault, trace_origin_site(fault), arena)
                                                         : typed((End){0}, fault->type, arena);
    Form form = (object->flags & OBJECT_PLACED)  ? FORM_PLACEMENT
                : (object->flags & OBJECT_ARRAY) ? FORM_ARRAY
                                                 : FORM_SCALAR;
    const char *name = form == FORM_PLACEMENT ? "placement new" : form == FORM_ARRAY ? "new[]" : "new";
    return typed((End){.location = trace_location(object->site, arena), .form = form, .name = name}, object->type,
                 arena);
}

static End release_end(const Release *release, const Site *site, Type *destroyed, Arena *arena) {
    End end = {.location = trace_location(site, arena), .form = destroyed ? FORM_DESTRUCTOR : FORM_NONE};
    if (!release)
        return typed(end, destroyed, arena);
    bool is_expression = release->flags & (RELEASE_EXPRESSION | RELEASE_IN_OPERATOR);
    end.form = !is_expression ? FORM_FUNCTION : (release->flags & RELEASE_ARRAY) ? FORM_ARRAY : FORM_SCALAR;
    end.name = release->name;
    end.by_owner = release->flags & RELEASE_BY_OWNER;
    end.size = release->size;
    return typed(end, release->type, arena);
}

/* The declarations that a fault is about, so that a change to one of them alone selects the finding. */
static void add_declarations(Trace *trace, const Fault *fault, const Wording *wording) {
    const Function *function = fault->function;
    if (wording->declared_type)
        add_step(trace,
                 program_site((Program *)fault->program, wording->declared_type->unit, NULL,
                              &wording->declared_type->ir->range, false),
                 wording->declaration_step, false);
    if (!function && fault->rule == &rule_operator_pair)
        function = fault->pointee->object->allocator;
    if (function && (fault->cause != CAUSE_INLINE))
        add_step(trace, program_site((Program *)fault->program, function->unit, function, &function->ir->range, false),
                 wording->declaration_step, true);
}

static void add_origin(Trace *trace, const Fault *fault) {
    const Pointee *pointee = fault->pointee;
    if (!pointee || (!pointee->storage && !pointee->object))
        return;
    bool is_placed = pointee->object && (pointee->object->flags & OBJECT_PLACED);
    if (is_placed && pointee->storage)
        add_step(trace, pointee->storage->site, wording_storage_step(trace->arena, pointee), true);
    if (fault->rule == &rule_placement_storage)
        return;
    if (is_placed && !fault->earlier)
        add_calls(trace, fault->earlier_calls);
    add_step(trace, trace_origin_site(fault), wording_origin_step(trace->arena, pointee), true);
}

void trace_fill(Finding *finding, const Fault *fault, const Wording *wording, const Fault *const *others,
                uint32_t other_count) {
    Arena *arena = wording->arena;
    finding->origin = origin_end(fault, arena);
    finding->release = release_end(fault->release, fault->end, fault->type, arena);
    if (fault->earlier)
        finding->earlier = release_end(fault->earlier_release, fault->earlier, fault->type, arena);
    else if (finding->origin.form == FORM_PLACEMENT && fault->pointee->storage)
        finding->earlier = storage_end(fault, fault->pointee->storage->site, arena);

    Step steps[MOST_STEPS];
    Trace trace = {arena, steps, 0, NULL};
    add_declarations(&trace, fault, wording);
    add_origin(&trace, fault);
    for (uint32_t i = 0; i < other_count; i++)
        add_step(&trace, trace_origin_site(others[i]),
                 arena_printf(arena, "or %s", wording_origin_step(arena, others[i]->pointee)), true);
    add_travels(&trace, fault->travels);
    if (fault->earlier) {
        add_calls(&trace, fault->earlier_calls);
        add_step(&trace, fault->earlier, wording->earlier_step, true);
    }
    add_calls(&trace, fault->calls);
    if (fault->cause != CAUSE_REUSED || fault->end != trace_origin_site(fault) || fault->calls)
        add_step(&trace, fault->end, wording->end_step, true);
    finding->steps = arena_copy(arena, steps, trace.count * sizeof(Step));
    finding->step_count = trace.count;
}
