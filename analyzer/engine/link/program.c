#include "engine/link/program.h"

#include <string.h>

static gpointer as_pointer(IrKey key) {
    return GSIZE_TO_POINTER(key);
}

static Type *add_type(Program *program, const IrType *ir, const IrUnit *unit) {
    Type *type = g_hash_table_lookup(program->types, as_pointer(ir->key));
    if (!type) {
        type = ARENA_NEW(program->arena, Type, 1);
        g_hash_table_insert(program->types, as_pointer(ir->key), type);
        if ((ir->flags & IR_TYPE_LIBRARY) && ir->kind == IR_TYPE_RECORD)
            g_hash_table_insert(program->types, as_pointer(ir->key ^ IR_KEY_INSTANTIATED), type);
    } else if ((ir->flags & IR_TYPE_INCOMPLETE) ||
               (!(type->ir->flags & IR_TYPE_INCOMPLETE) && type->ir->size >= ir->size &&
                type->ir->method_count >= ir->method_count)) {
        return type; /* Units differ only in how much of a template they instantiate. */
    }
    *type = (Type){.ir = ir, .unit = unit, .program = program, .twin = type->twin};
    return type;
}

/* Where two units declare one entity with records that are defined in different files, as a parser's header and its
 * source do, those are one record. */
static void pair_types(const Program *program, IrKey kept, IrKey other) {
    Type *a = program_type(program, kept), *b = program_type(program, other);
    while (a != b && a->ir->element && b->ir->element) {
        a = program_type(program, a->ir->element);
        b = program_type(program, b->ir->element);
    }
    a = a->twin ? a->twin : a;
    if (a != b && !b->twin && a->ir->field_count > 0 && a->ir->field_count == b->ir->field_count &&
        a->ir->size == b->ir->size && !a->twin)
        b->twin = a;
}

static void add_global(Program *program, const IrGlobal *ir, const IrUnit *unit) {
    Global *global = g_hash_table_lookup(program->globals, as_pointer(ir->key));
    if (global && global->ir->type != ir->type)
        pair_types(program, global->ir->type, ir->type);
    if (!global) {
        global = ARENA_NEW(program->arena, Global, 1);
        g_hash_table_insert(program->globals, as_pointer(ir->key), global);
    } else if (global->ir->flags & IR_GLOBAL_DEFINED) {
        /* Several programs define it, each with a value of its own. */
        if ((ir->flags & IR_GLOBAL_DEFINED) && !(ir->flags & IR_GLOBAL_CONST) &&
            strcmp(unit->files[ir->range.file].path, global->unit->files[global->ir->range.file].path) != 0)
            global->is_written = true;
        return;
    }
    *global = (Global){.ir = ir, .unit = unit};
}

static bool stand_together(const Function *function, const IrFunction *ir, const IrUnit *unit) {
    return function->ir->range.line == ir->range.line &&
           strcmp(function->unit->files[function->ir->range.file].path, unit->files[ir->range.file].path) == 0;
}

static void define(Program *program, Function *function, const IrFunction *ir, const IrUnit *unit) {
    function->ir = ir;
    function->unit = unit;
    function->body = ir->body;
    if (!ir->body)
        return;
    g_ptr_array_add(program->definitions, function);
    if (!ir->owner && g_str_has_prefix(ir->name, "operator delete") && ir->parameter_count == 1)
        program->replaces_delete[g_str_has_suffix(ir->name, "[]")] = true;
}

static void add_variant(Program *program, Function *first, const IrFunction *ir, const IrUnit *unit) {
    Function *last = first;
    for (Function *variant = first; variant; variant = variant->variant) {
        if (variant->body->hash == ir->body->hash) {
            if (stand_together(variant, ir, unit))
                return;
        } else if (variant == first && !stand_together(first, ir, unit)) {
            first->is_ambiguous = true;
        }
        last = variant;
    }
    last->variant = ARENA_NEW(program->arena, Function, 1);
    define(program, last->variant, ir, unit);
}

static Function *add_function(Program *program, const IrFunction *ir, const IrUnit *unit, GPtrArray *overriding) {
    Function *function = g_hash_table_lookup(program->functions, as_pointer(ir->key));
    if (function && !(function->body && ir->body) && function->ir->parameter_count == ir->parameter_count) {
        pair_types(program, function->ir->result, ir->result);
        for (uint32_t i = 0; i < ir->parameter_count; i++)
            if (function->ir->parameters[i].type != ir->parameters[i].type)
                pair_types(program, function->ir->parameters[i].type, ir->parameters[i].type);
    }
    if (!function) {
        function = ARENA_NEW(program->arena, Function, 1);
        g_hash_table_insert(program->functions, as_pointer(ir->key), function);
        define(program, function, ir, unit);
        if (overriding && (ir->flags & IR_FUNCTION_VIRTUAL))
            g_ptr_array_add(overriding, function);
        if (ir->ownership_count)
            g_ptr_array_add(program->attributed, function);
    } else if (ir->body && !function->body) {
        define(program, function, ir, unit);
    } else if (ir->body) {
        add_variant(program, function, ir, unit);
    }
    return function;
}

static const char *path_of(const Function *function) {
    return function->ir->range.line ? function->unit->files[function->ir->range.file].path : "";
}

/* Which unit holds a header's function depends on how parsing was shared, and must not show in the results. */
static int by_position(const void *left, const void *right) {
    const Function *a = *(const Function *const *)left;
    const Function *b = *(const Function *const *)right;
    int order = strcmp(path_of(a), path_of(b));
    if (!order)
        order = (a->ir->range.line > b->ir->range.line) - (a->ir->range.line < b->ir->range.line);
    return order ? order : (a->ir->key > b->ir->key) - (a->ir->key < b->ir->key);
}

static void link_overriders(Program *program, const GPtrArray *overriding) {
    for (guint i = 0; i < overriding->len; i++) {
        Function *function = overriding->pdata[i];
        for (uint32_t k = 0; k < function->ir->override_count; k++) {
            Function *overridden = g_hash_table_lookup(program->functions, as_pointer(function->ir->overrides[k]));
            if (!overridden)
                continue;
            if (!overridden->overriders)
                overridden->overriders = program_new_array(program);
            g_ptr_array_add(overridden->overriders, function);
        }
    }
}

static void add_made_up_entities(Program *program) {
    const IrType types[] = {
        {.kind = IR_TYPE_DEPENDENT, .name = "T"},
        {.key = KEY_POINTER_TYPE, .kind = IR_TYPE_POINTER, .name = "void *", .size = program->pointer_size},
        {.key = KEY_INTEGER_TYPE, .kind = IR_TYPE_INTEGER, .name = "int", .size = 1},
        {.key = KEY_SIZE_TYPE,
         .kind = IR_TYPE_INTEGER,
         .flags = IR_TYPE_UNSIGNED,
         .name = "size_t",
         .size = program->pointer_size},
    };
    static const IrParameter block_and_size[] = {{.type = KEY_POINTER_TYPE}, {.type = KEY_SIZE_TYPE}};
    static const struct {
        IrFunction ir;
        Builtin builtin;
    } functions[] = {
        {{.key = KEY_CONTAINER_STORAGE, .name = "container storage"}, BUILTIN_CONTAINER_STORAGE},
        {{.key = KEY_ALLOCATE, .name = "std::allocator::allocate"}, BUILTIN_NEW},
        {{.key = KEY_DEALLOCATE,
          .name = "std::allocator::deallocate",
          .parameters = block_and_size,
          .parameter_count = 2},
         BUILTIN_DELETE},
        {{.key = KEY_COPY_BYTES, .name = "memcpy"}, BUILTIN_COPY_BYTES},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        add_type(program, arena_copy(program->arena, &types[i], sizeof types[i]), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        program_add_function(program, &functions[i].ir)->builtin = functions[i].builtin;
    program->unknown_type = program_type(program, 0);
}

Program *program_link(const IrUnit *const *units, uint32_t unit_count, const FamilyTable *families) {
    Arena *arena = arena_new();
    Program *program = ARENA_NEW(arena, Program, 1);
    *program = (Program){
        .arena = arena,
        .families = families,
        .types = g_hash_table_new(NULL, NULL),
        .functions = g_hash_table_new(NULL, NULL),
        .globals = g_hash_table_new(NULL, NULL),
        .owned_arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .sites = interner_new(arena, sizeof(const IrRange *), sizeof(Site)),
        .spots = interner_new(arena, sizeof(Spot), sizeof(Spot)),
        .attribute_knowledge = g_hash_table_new(g_str_hash, g_str_equal),
        .paths = g_string_chunk_new(4096),
    };
    program->definitions = program_new_array(program);
    program->attributed = program_new_array(program);
    g_autoptr(GPtrArray) overriding = g_ptr_array_new();
    for (uint32_t u = 0; u < unit_count; u++) {
        program->new_alignment = MAX(program->new_alignment, units[u]->new_alignment);
        program->pointer_size = MAX(program->pointer_size, units[u]->pointer_size);
    }
    add_made_up_entities(program);
    for (uint32_t u = 0; u < unit_count; u++) {
        const IrUnit *unit = units[u];
        for (uint32_t i = 0; i < unit->type_count; i++)
            add_type(program, &unit->types[i], unit);
        for (uint32_t i = 0; i < unit->global_count; i++)
            add_global(program, &unit->globals[i], unit);
        for (uint32_t i = 0; i < unit->function_count; i++)
            add_function(program, &unit->functions[i], unit, overriding);
    }
    g_ptr_array_sort(program->definitions, by_position);
    g_ptr_array_sort(overriding, by_position);
    link_overriders(program, overriding);
    return program;
}

void program_free(Program *program) {
    g_hash_table_unref(program->types);
    g_hash_table_unref(program->functions);
    g_hash_table_unref(program->globals);
    g_hash_table_unref(program->attribute_knowledge);
    g_ptr_array_unref(program->owned_arrays);
    g_string_chunk_free(program->paths);
    arena_free(program->arena);
}

Type *program_type(const Program *program, IrKey key) {
    Type *type = g_hash_table_lookup(program->types, as_pointer(key));
    return type ? type : program->unknown_type;
}

Global *program_global(const Program *program, IrKey key) {
    return g_hash_table_lookup(program->globals, as_pointer(key));
}

Function *program_function(const Program *program, IrKey key, const IrUnit *unit) {
    Function *first = g_hash_table_lookup(program->functions, as_pointer(key));
    if (!first || !first->variant)
        return first;
    for (Function *variant = first; variant; variant = variant->variant)
        if (variant->unit == unit)
            return variant;
    return first->is_ambiguous ? NULL : first;
}

Function *program_add_function(Program *program, const IrFunction *ir) {
    Function *function = add_function(program, ir, NULL, NULL);
    function->is_classified = true;
    function->is_model = true;
    return function;
}

GPtrArray *program_new_array(Program *program) {
    GPtrArray *array = g_ptr_array_new();
    g_ptr_array_add(program->owned_arrays, array);
    return array;
}

const Site *program_site(Program *program, const IrUnit *unit, const Function *function, const IrRange *range,
                         bool in_macro) {
    if (!unit || range->line == 0)
        return NULL;
    bool is_new = false;
    Site *site = interner_intern(program->sites, (const void *)&range, &is_new);
    if (is_new) {
        const IrFile *file = &unit->files[range->file];
        const Spot spot = {g_string_chunk_insert_const(program->paths, file->path), range->line, range->column};
        *site = (Site){range, interner_intern(program->spots, &spot, NULL), function, in_macro, file->is_system};
    }
    return site;
}

const char *function_short_name(const Function *function) {
    const char *name = function->ir->name;
    /* The type in a conversion's name has scopes of its own. */
    for (const char *scope; !g_str_has_prefix(name, "operator ") && (scope = strstr(name, "::"));)
        name = scope + 2;
    return name;
}
