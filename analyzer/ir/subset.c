#include "ir/subset.h"

#include "support/hash.h"

/* Entities are numbered from 1: the types, then the functions, then the globals. */
struct IrIndex {
    const IrUnit *unit;
    GHashTable *numbers;
    size_t first_function, first_global, end;
};

IrIndex *ir_index_new(const IrUnit *unit) {
    IrIndex *index = g_new(IrIndex, 1);
    *index = (IrIndex){.unit = unit, .numbers = g_hash_table_new(NULL, NULL), .end = 1};
    for (uint32_t i = 0; i < unit->type_count; i++)
        g_hash_table_insert(index->numbers, hash_key(unit->types[i].key), GSIZE_TO_POINTER(index->end++));
    index->first_function = index->end;
    for (uint32_t i = 0; i < unit->function_count; i++)
        g_hash_table_insert(index->numbers, hash_key(unit->functions[i].key), GSIZE_TO_POINTER(index->end++));
    index->first_global = index->end;
    for (uint32_t i = 0; i < unit->global_count; i++)
        g_hash_table_insert(index->numbers, hash_key(unit->globals[i].key), GSIZE_TO_POINTER(index->end++));
    return index;
}

void ir_index_free(IrIndex *index) {
    g_hash_table_unref(index->numbers);
    g_free(index);
}

static size_t number_of(const IrIndex *index, IrKey key) {
    return key ? GPOINTER_TO_SIZE(g_hash_table_lookup(index->numbers, hash_key(key))) : 0;
}

const IrType *ir_index_type(const IrIndex *index, IrKey key) {
    size_t number = number_of(index, key);
    return number && number < index->first_function ? &index->unit->types[number - 1] : NULL;
}

const IrFunction *ir_index_function(const IrIndex *index, IrKey key) {
    size_t number = number_of(index, key);
    bool is_function = number >= index->first_function && number < index->first_global;
    return is_function ? &index->unit->functions[number - index->first_function] : NULL;
}

const IrGlobal *ir_index_global(const IrIndex *index, IrKey key) {
    size_t number = number_of(index, key);
    return number >= index->first_global ? &index->unit->globals[number - index->first_global] : NULL;
}

typedef struct {
    const IrIndex *index;
    const bool *seen_files;
    bool *is_reached; /* by number */
    size_t *pending, pending_count;
} Walk;

static bool is_seen(const Walk *walk, IrRange range) {
    return !range.line || walk->seen_files[range.file];
}

static void reach(Walk *walk, IrKey key) {
    size_t number = number_of(walk->index, key);
    if (number && !walk->is_reached[number]) {
        walk->is_reached[number] = true;
        walk->pending[walk->pending_count++] = number;
    }
}

static void reach_all(Walk *walk, const IrKey *keys, size_t count) {
    for (size_t i = 0; i < count; i++)
        reach(walk, keys[i]);
}

static void reach_operand(Walk *walk, IrOperand operand) {
    if (operand.kind == IR_GLOBAL || operand.kind == IR_FUNCTION)
        reach(walk, (IrKey)operand.value);
}

static void reach_from_body(Walk *walk, const IrBody *body) {
    for (uint32_t i = 0; i < body->instruction_count; i++) {
        reach(walk, body->instructions[i].type);
        reach(walk, body->instructions[i].symbol);
    }
    for (uint32_t i = 0; i < body->operand_count; i++)
        reach_operand(walk, body->operands[i]);
    for (uint32_t i = 0; i < body->block_count; i++) {
        reach(walk, body->blocks[i].type);
        reach_operand(walk, body->blocks[i].operand);
    }
    for (uint32_t i = 0; i < body->slot_count; i++)
        reach(walk, body->slots[i].type);
}

static IrType seen_type(const Walk *walk, const IrType *type) {
    if (is_seen(walk, type->range) || type->kind != IR_TYPE_RECORD)
        return *type;
    return (IrType){.key = type->key, .kind = type->kind, .flags = IR_TYPE_INCOMPLETE, .name = type->name};
}

static IrFunction seen_function(const Walk *walk, const IrFunction *function) {
    IrFunction seen = *function;
    if (!is_seen(walk, function->range))
        seen.body = NULL;
    return seen;
}

static IrGlobal seen_global(const Walk *walk, const IrGlobal *global) {
    IrGlobal seen = *global;
    if (!is_seen(walk, global->range)) {
        seen.flags &= ~(uint32_t)IR_GLOBAL_DEFINED;
        seen.initializer = 0;
    }
    return seen;
}

static void reach_from_type(Walk *walk, IrType type) {
    IrKey keys[] = {type.element,         type.destructor,      type.copy_constructor, type.move_constructor,
                    type.copy_assignment, type.move_assignment, type.operator_delete,  type.operator_delete_array};
    reach_all(walk, keys, G_N_ELEMENTS(keys));
    reach_all(walk, type.arguments, type.argument_count);
    reach_all(walk, type.methods, type.method_count);
    for (uint32_t i = 0; i < type.base_count; i++)
        reach(walk, type.bases[i].type);
    for (uint32_t i = 0; i < type.field_count; i++)
        reach(walk, type.fields[i].type);
}

static void reach_from_function(Walk *walk, IrFunction function) {
    reach_all(walk, (IrKey[]){function.owner, function.result, function.pattern}, 3);
    reach_all(walk, function.overrides, function.override_count);
    for (uint32_t i = 0; i < function.parameter_count; i++)
        reach(walk, function.parameters[i].type);
    if (function.body)
        reach_from_body(walk, function.body);
}

static void drain(Walk *walk) {
    const IrIndex *index = walk->index;
    while (walk->pending_count) {
        size_t number = walk->pending[--walk->pending_count];
        if (number >= index->first_global) {
            IrGlobal global = seen_global(walk, &index->unit->globals[number - index->first_global]);
            reach_all(walk, (IrKey[]){global.type, global.initializer}, 2);
        } else if (number >= index->first_function) {
            reach_from_function(walk, seen_function(walk, &index->unit->functions[number - index->first_function]));
        } else {
            reach_from_type(walk, seen_type(walk, &index->unit->types[number - 1]));
        }
    }
}

static bool is_written_in_seen_file(const Walk *walk, IrRange range) {
    return range.line && walk->seen_files[range.file] && !walk->index->unit->files[range.file].is_system;
}

static void reach_written(Walk *walk) {
    const IrUnit *unit = walk->index->unit;
    for (const IrFunction *function = unit->functions; function < unit->functions + unit->function_count; function++)
        if (function->body && !function->pattern && !(function->flags & IR_FUNCTION_SYNTHETIC) &&
            is_written_in_seen_file(walk, function->range))
            reach(walk, function->key);
    for (const IrGlobal *global = unit->globals; global < unit->globals + unit->global_count; global++)
        if (!(global->flags & IR_GLOBAL_LOCAL) && is_written_in_seen_file(walk, global->range))
            reach(walk, global->key);
}

static void reach_members(Walk *walk) {
    const IrUnit *unit = walk->index->unit;
    for (uint32_t i = 0; i < unit->function_count; i++)
        if (walk->is_reached[number_of(walk->index, unit->functions[i].owner)])
            reach(walk, unit->functions[i].key);
}

static const IrUnit *collect(const Walk *walk, Arena *arena) {
    const IrIndex *index = walk->index;
    const IrUnit *unit = index->unit;
    IrType *types = ARENA_NEW(arena, IrType, unit->type_count);
    IrFunction *functions = ARENA_NEW(arena, IrFunction, unit->function_count);
    IrGlobal *globals = ARENA_NEW(arena, IrGlobal, unit->global_count);
    IrUnit *subset = arena_copy(arena, unit, sizeof *unit);
    subset->types = types;
    subset->functions = functions;
    subset->globals = globals;
    subset->type_count = subset->function_count = subset->global_count = 0;
    for (uint32_t i = 0; i < unit->type_count; i++)
        if (walk->is_reached[1 + i])
            types[subset->type_count++] = seen_type(walk, &unit->types[i]);
    for (uint32_t i = 0; i < unit->function_count; i++)
        if (walk->is_reached[index->first_function + i])
            functions[subset->function_count++] = seen_function(walk, &unit->functions[i]);
    for (uint32_t i = 0; i < unit->global_count; i++)
        if (walk->is_reached[index->first_global + i])
            globals[subset->global_count++] = seen_global(walk, &unit->globals[i]);
    return subset;
}

const IrUnit *ir_subset(const IrIndex *index, const IrSelection *selection, Arena *arena) {
    g_autofree bool *is_reached = g_new0(bool, index->end);
    g_autofree size_t *pending = g_new(size_t, index->end);
    Walk walk = {index, selection->seen_files, is_reached, pending, 0};
    reach_all(&walk, selection->keys, selection->key_count);
    reach_written(&walk);
    do {
        drain(&walk);
        if (selection->with_members)
            reach_members(&walk);
    } while (walk.pending_count);
    return collect(&walk, arena);
}
