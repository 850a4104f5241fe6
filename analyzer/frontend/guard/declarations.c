/* The guards on declarations. A hidden one can win an overload, specialize a template or complete a type. */
#include "frontend/guard/guard.h"

/* A unit, with the trace's number for each of its files. */
typedef struct {
    const IrUnit *unit;
    const IrIndex *index;
    uint32_t *numbers;
} View;

typedef struct {
    Guard *guard;
    View views[2]; /* the unit's own IR, and the project layer's if there is one */
    unsigned view_count;
    const View *view;           /* the one that holds... */
    const IrFunction *function; /* ...the function being checked */
} Check;

static View make_view(const Guard *guard, const IrUnit *unit, const IrIndex *index) {
    View view = {unit, index, ARENA_NEW(guard->trace->arena, uint32_t, unit->file_count)};
    for (uint32_t i = 0; i < unit->file_count; i++)
        view.numbers[i] = trace_find(guard->trace, unit->files[i].path);
    return view;
}

static uint32_t file_of(const View *view, IrRange range) {
    return range.line ? view->numbers[range.file] : NO_FILE;
}

static bool is_hidden(const Guard *guard, uint32_t file) {
    return file < guard->trace->main_file && !guard->visits[file].order;
}

static bool is_read_before(const Guard *guard, uint32_t file, uint32_t user, uint32_t line) {
    if (file == user || user == NO_FILE)
        return true;
    for (const Visit *visit = &guard->visits[file]; visit->includer != NO_FILE; visit = &guard->visits[visit->includer])
        if (visit->includer == user)
            return visit->line < line;
    return guard->visits[file].order < guard->visits[user].order;
}

static const IrType *find_type(const Check *check, IrKey key, uint32_t *file) {
    for (const View *view = check->views; view < check->views + check->view_count; view++) {
        const IrType *type = ir_index_type(view->index, key);
        if (type) {
            *file = file_of(view, type->range);
            return type;
        }
    }
    return NULL;
}

static void check_symbol(const Check *check, IrKey key) {
    for (const View *view = check->views; view < check->views + check->view_count; view++) {
        const IrFunction *function = ir_index_function(view->index, key);
        uint32_t file = function ? file_of(view, function->range) : NO_FILE;
        /* A member is declared by its class, wherever it is defined. */
        if (is_hidden(check->guard, file) && function && function->owner)
            find_type(check, function->owner, &file);
        if (is_hidden(check->guard, file) && !trace_file(check->guard->trace, file)->is_system)
            guard_object(check->guard, file, "declares %s, which %s uses without including it", function->name,
                         check->function->name);
    }
}

/* Deleting an incomplete type is a finding, so the type must be as complete here as in a plain parse. A template is
 * instantiated at the end of the unit, where order does not matter. */
static void check_deleted(const Check *check, IrKey key, IrRange place) {
    Guard *guard = check->guard;
    uint32_t file = NO_FILE;
    const IrType *type = find_type(check, key, &file);
    if (!type || type->kind != IR_TYPE_RECORD)
        return;
    uint32_t user = file_of(check->view, place);
    if (type->flags & IR_TYPE_INCOMPLETE) {
        if (check->view != check->views)
            guard_object(guard, guard->trace->first_project_file, "deletes %s, which this unit may complete",
                         type->name);
    } else if (is_hidden(guard, file) ||
               (file < guard->trace->main_file && !check->function->pattern && !(type->flags & IR_TYPE_LIBRARY) &&
                !is_read_before(guard, file, user, place.line))) {
        guard_object(guard, file, "completes %s, which %s deletes without including it first", type->name,
                     check->function->name);
    }
}

/* Unlike its successors, auto_ptr compiles with an incomplete type. */
static void check_object(const Check *check, IrKey key) {
    uint32_t file = NO_FILE;
    const IrType *type = find_type(check, key, &file);
    if (!type || !type->template_name)
        return;
    if (is_hidden(check->guard, file) && !trace_file(check->guard->trace, file)->is_system)
        guard_object(check->guard, file, "defines %s, which %s uses without including it", type->name,
                     check->function->name);
    if (strcmp(type->template_name, "std::auto_ptr") == 0 && type->argument_count)
        check_deleted(check, type->arguments[0], (IrRange){0});
}

static void check_body(const Check *check, const IrBody *body) {
    for (const IrInstruction *at = body->instructions; at < body->instructions + body->instruction_count; at++) {
        if (at->opcode == IR_CALL || at->opcode == IR_NEW || at->opcode == IR_DELETE)
            check_symbol(check, at->symbol);
        if (at->opcode == IR_DELETE)
            check_deleted(check, at->type, at->range);
        if (at->opcode == IR_DESTROY || at->opcode == IR_FIELD || at->opcode == IR_NEW)
            check_object(check, at->type);
    }
    for (uint32_t i = 0; i < body->operand_count; i++)
        if (body->operands[i].kind == IR_FUNCTION)
            check_symbol(check, (IrKey)body->operands[i].value);
}

/* A project's own strdup or getline becomes the library's if a layer declares that first. */
static void check_definition(const Check *check) {
    const IrFunction *function = check->function;
    const Trace *trace = check->guard->trace;
    uint32_t file = file_of(check->view, function->range);
    if (function->flags & IR_FUNCTION_SYSTEM && file != NO_FILE && !trace_file(trace, file)->is_system &&
        trace->first_project_file && !strpbrk(function->name, ": ") &&
        !guard_sees_in_library(check->guard, function->name))
        guard_object(check->guard, 0, "declares %s, which this unit defines", function->name);
}

static void check_functions(Check *check, const View *view, const IrUnit *part) {
    check->view = view;
    for (uint32_t i = 0; i < part->function_count && check->guard->verdict == VERDICT_DONE; i++) {
        check->function = &part->functions[i];
        if (!check->function->body || is_hidden(check->guard, file_of(view, check->function->range)))
            continue;
        check_definition(check);
        check_body(check, check->function->body);
    }
}

void guard_check_ir(Guard *guard, const IrUnit *unit, const IrUnit *shared, const IrIndex *shared_index,
                    const GArray *borrowed) {
    g_autoptr(IrIndex) index = ir_index_new(unit);
    View own = make_view(guard, unit, index);
    Check check = {.guard = guard,
                   .views = {own, shared ? make_view(guard, shared, shared_index) : own},
                   .view_count = shared ? 2 : 1};
    check_functions(&check, &check.views[0], unit);
    if (!shared)
        return;
    bool *seen_files = ARENA_NEW(guard->trace->arena, bool, shared->file_count);
    for (uint32_t i = 0; i < shared->file_count; i++)
        seen_files[i] = shared->files[i].is_system || !is_hidden(guard, check.views[1].numbers[i]);
    IrSelection selection = {
        .seen_files = seen_files, .keys = (const IrKey *)borrowed->data, .key_count = borrowed->len};
    check_functions(&check, &check.views[1], ir_subset(shared_index, &selection, guard->trace->arena));
}
