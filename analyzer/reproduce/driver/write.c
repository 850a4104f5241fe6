/* Generates drivers. A driver supplies only valid, zeroed heap objects and keeps every result, so a fault that shows is
 * the called code's own. */
#include "reproduce/driver/write.h"

#include "reproduce/driver/calls.h"
#include "reproduce/names.h"
#include "support/path.h"

#include <string.h>

enum { DEEPEST_ARGUMENT = 3 };

/* A global of the driver that points to something of a type. */
typedef struct {
    IrKey pointee;
    const char *name;
    bool is_ours; /* the driver made it with new, and has handed it to nothing that could take it over */
} Variable;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    DriverStyle style;
    bool is_cxx;
    bool needs_streams;
    const char *number; /* the variable that integer arguments come from */
    GPtrArray *traced;  /* of Definition */
    GString *globals, *body;
    GArray *variables;
} Writer;

/* ---- Objects and arguments ---- */

static const char *spelling(const Writer *writer, const char *name) {
    g_autofree char *text = without_unnamed_namespaces(name);
    return arena_strdup(writer->arena, text);
}

static const char *declare(Writer *writer, const IrType *pointee, const char *value, bool is_ours) {
    bool is_named = pointee && (pointee->kind == IR_TYPE_RECORD && writer->is_cxx);
    const char *type = is_named ? spelling(writer, pointee->name) : "void";
    Variable variable = {pointee ? pointee->key : 0,
                         arena_printf(writer->arena, "%s%u", is_named ? "object" : "block", writer->variables->len + 1),
                         is_ours};
    g_string_append_printf(writer->globals, "%s *%s;\n", type, variable.name);
    g_string_append_printf(writer->body, "    %s = %s;\n", variable.name,
                           is_ours ? value : arena_printf(writer->arena, "(%s *)%s", type, value));
    g_array_append_val(writer->variables, variable);
    return variable.name;
}

static bool derives_from(const Catalog *catalog, IrKey derived, IrKey base) {
    const IrType *type = derived == base ? NULL : catalog_type(catalog, derived);
    for (uint32_t i = 0; type && i < type->base_count; i++)
        if (derives_from(catalog, type->bases[i].type, base))
            return true;
    return derived == base;
}

/* The latest that fits. */
static Variable *find_variable(const Writer *writer, const IrType *pointee) {
    for (unsigned i = writer->variables->len; i-- > 0;) {
        Variable *variable = &g_array_index(writer->variables, Variable, i);
        if (derives_from(writer->catalog, variable->pointee, pointee->key) ||
            (pointee->kind == IR_TYPE_VOID && !variable->is_ours))
            return variable;
    }
    return NULL;
}

static const char *arguments_for(Writer *writer, const IrFunction *function, unsigned depth);

static const IrFunction *simplest_constructor(const Catalog *catalog, const IrType *type) {
    const IrFunction *simplest = NULL;
    for (uint32_t i = 0; i < type->method_count; i++) {
        const Definition *method = g_hash_table_lookup(catalog->functions, &type->methods[i]);
        bool is_copy = type->methods[i] == type->copy_constructor || type->methods[i] == type->move_constructor;
        if (method && !is_copy && definition_is(method, IR_FUNCTION_CONSTRUCTOR) &&
            definition_is(method, IR_FUNCTION_PUBLIC) &&
            (!simplest || method->function->parameter_count < simplest->parameter_count))
            simplest = method->function;
    }
    return simplest;
}

static bool is_concrete_kind_of(const Catalog *catalog, const IrType *candidate, const IrType *type) {
    return candidate && !(candidate->flags & (IR_TYPE_ABSTRACT | IR_TYPE_PATTERN)) &&
           derives_from(catalog, candidate->key, type->key);
}

/* A class on the trace if there is one. Of several others, always the same. */
static const IrType *concrete_type(const Writer *writer, const IrType *type) {
    const Catalog *catalog = writer->catalog;
    if (!(type->flags & IR_TYPE_ABSTRACT))
        return type;
    for (unsigned i = 0; i < writer->traced->len; i++) {
        const IrType *owner = catalog_type(catalog, ((const Definition *)writer->traced->pdata[i])->function->owner);
        if (is_concrete_kind_of(catalog, owner, type))
            return owner;
    }
    const IrType *chosen = NULL;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, catalog->types);
    for (void *value = NULL; g_hash_table_iter_next(&iterator, NULL, &value);) {
        const IrType *candidate = value;
        if (is_concrete_kind_of(catalog, candidate, type) && (!chosen || strcmp(candidate->name, chosen->name) < 0))
            chosen = candidate;
    }
    return chosen;
}

static const char *construct(Writer *writer, const IrType *type, const IrFunction *constructor, unsigned depth) {
    const IrType *concrete = depth < DEEPEST_ARGUMENT ? concrete_type(writer, type) : NULL;
    if (!concrete)
        return "0";
    if (!constructor || concrete != type)
        constructor = simplest_constructor(writer->catalog, concrete);
    const char *arguments = g_strcmp0(concrete->template_name, "std::basic_string") == 0 ? "text" : "";
    if (constructor && writer->style != DRIVER_DEFAULT_CONSTRUCTION)
        arguments = arguments_for(writer, constructor, depth + 1);
    return declare(writer, concrete,
                   arena_printf(writer->arena, "new %s(%s)", spelling(writer, concrete->name), arguments), true);
}

/* Streams hold numbers, which most readers accept. */
static const char *open_stream(Writer *writer, const IrType *type) {
    static const char *const streams[] = {"std::basic_istream", "std::basic_ostream", "std::basic_iostream", NULL};
    bool is_file = g_str_has_suffix(type->name, "_IO_FILE");
    if (!is_file && !(type->template_name && g_strv_contains(streams, type->template_name)))
        return NULL;
    writer->needs_streams = true;
    return declare(
        writer, type,
        is_file ? "fmemopen(numbers(number), DRIVER_ROOM, \"r+\")" : "new std::stringstream(numbers(number))", false);
}

static const char *pointer_to(Writer *writer, const IrType *pointee, unsigned depth) {
    const Variable *known = find_variable(writer, pointee);
    if (known)
        return known->name;
    const char *stream = open_stream(writer, pointee);
    if (stream)
        return stream;
    if (writer->is_cxx && pointee->kind == IR_TYPE_RECORD && !(pointee->flags & IR_TYPE_INCOMPLETE))
        return construct(writer, pointee, NULL, depth);
    return declare(writer, pointee,
                   pointee->flags & IR_TYPE_CHARACTER ? "strcpy((char *)calloc(1, DRIVER_ROOM), text)"
                                                      : "calloc(1, DRIVER_ROOM)",
                   false);
}

static const char *pointer_argument(Writer *writer, const IrType *type, bool points_to_const, unsigned depth) {
    const IrType *pointee = catalog_type(writer->catalog, type->element);
    if (!pointee || pointee->kind == IR_TYPE_FUNCTION)
        return "0";
    if (points_to_const && strcmp(pointee->name, "char") == 0 && !(type->flags & IR_TYPE_REFERENCE) &&
        !find_variable(writer, pointee))
        return "text";
    const char *pointer = pointer_to(writer, pointee, depth), *name = spelling(writer, pointee->name);
    if (type->flags & IR_TYPE_RVALUE_REFERENCE)
        return arena_printf(writer->arena, "(%s &&)*(%s *)%s", name, name, pointer);
    if (type->flags & IR_TYPE_REFERENCE)
        return arena_printf(writer->arena, "*(%s *)%s", name, pointer);
    Variable *variable = find_variable(writer, pointee);
    if (variable)
        variable->is_ours = false;
    return writer->is_cxx && pointee->kind != IR_TYPE_RECORD ? arena_printf(writer->arena, "(%s *)%s", name, pointer)
                                                             : pointer;
}

static const char *argument_for(Writer *writer, const IrParameter *parameter, unsigned depth) {
    const IrType *type = catalog_type(writer->catalog, parameter->type);
    if (!type)
        return "0";
    const char *name = spelling(writer, type->name);
    if (type->kind == IR_TYPE_POINTER)
        return pointer_argument(writer, type, parameter->points_to_const, depth);
    if (type->kind == IR_TYPE_RECORD)
        return arena_printf(writer->arena, "*(%s *)%s", name, pointer_to(writer, type, depth));
    return arena_printf(writer->arena, type->flags & IR_TYPE_FLAG ? "(%s)(%s & 1)" : "(%s)%s", name, writer->number);
}

static const char *arguments_for(Writer *writer, const IrFunction *function, unsigned depth) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (uint32_t i = function->flags & IR_FUNCTION_METHOD ? 1 : 0; i < function->parameter_count; i++)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "",
                               argument_for(writer, &function->parameters[i], depth));
    return arena_strdup(writer->arena, list->str);
}

/* ---- Calls ---- */

static void write_destruction(Writer *writer, Variable *variable) {
    g_string_append_printf(writer->body, "    delete %s;\n", variable->name);
    *variable = (Variable){0};
}

/* Asks until the operator runs out, as one with a pool of its own will. */
static void write_requests(Writer *writer, const IrFunction *function, const IrType *owner) {
    g_autoptr(GString) extra = g_string_new(NULL);
    for (uint32_t i = 1; i < function->parameter_count; i++)
        g_string_append_printf(extra, ", %s", argument_for(writer, &function->parameters[i], 0));
    const char *type = owner ? spelling(writer, owner->name) : "long";
    g_string_append_printf(writer->body, "    for (int i = 0; i < 10000 && (block = %s::%s(sizeof(%s)%s)); i++) {}\n",
                           owner ? type : "", strstr(function->name, "operator new"), type, extra->str);
    g_string_append(writer->globals, "void *volatile block;\n");
}

static void write_call(Writer *writer, const IrFunction *function) {
    const IrType *owner = catalog_type(writer->catalog, function->owner);
    if (is_operator_new(function->name)) {
        write_requests(writer, function, owner);
        return;
    }
    if (owner && function->flags & IR_FUNCTION_CONSTRUCTOR) {
        construct(writer, owner, function, 0);
        return;
    }
    const char *object = owner && function->flags & IR_FUNCTION_METHOD ? pointer_to(writer, owner, 0) : NULL;
    if (object && function->flags & IR_FUNCTION_DESTRUCTOR) {
        if (find_variable(writer, owner))
            write_destruction(writer, find_variable(writer, owner));
        return;
    }
    const char *callee = spelling(writer, function->name), *separator = g_strrstr(function->name, "::");
    if (owner && separator)
        callee = arena_printf(writer->arena, "%s%s%s", object ? object : spelling(writer, owner->name),
                              object ? "->" : "::", separator + 2);
    const char *call = arena_printf(writer->arena, "%s(%s)", callee, arguments_for(writer, function, 0));
    const IrType *result = catalog_type(writer->catalog, function->result);
    if (result && result->kind == IR_TYPE_POINTER && !(result->flags & IR_TYPE_REFERENCE))
        declare(writer, catalog_type(writer->catalog, result->element), call, false);
    else if (result && result->kind == IR_TYPE_RECORD && writer->is_cxx)
        declare(writer, result, arena_printf(writer->arena, "new %s(%s)", spelling(writer, result->name), call), true);
    else if (result && result->kind == IR_TYPE_RECORD)
        g_string_append_printf(writer->body, "    *(%s *)%s = %s;\n", result->name, pointer_to(writer, result, 0),
                               call);
    else
        g_string_append_printf(writer->body, "    %s;\n", call);
}

static bool can_delete(const Writer *writer, const Variable *variable) {
    const IrType *type = variable->is_ours ? catalog_type(writer->catalog, variable->pointee) : NULL;
    const Definition *destructor = type ? g_hash_table_lookup(writer->catalog->functions, &type->destructor) : NULL;
    return type && (!destructor || definition_is(destructor, IR_FUNCTION_PUBLIC));
}

/* A function that both stores and releases, such as a setter, meets its own block only when it is called again. Not so
 * for rules that a second call could itself break. */
static bool needs_second_call(const Finding *finding, const GPtrArray *calls) {
    bool is_pairing = finding->rule == &rule_array_mismatch || finding->rule == &rule_family_mismatch ||
                      finding->rule == &rule_type_mismatch || finding->rule == &rule_operator_mismatch;
    return is_pairing && !finding->entry_function && calls->len == 1 &&
           !definition_is(calls->pdata[0], IR_FUNCTION_CONSTRUCTOR | IR_FUNCTION_DESTRUCTOR);
}

/* An exception must unwind to show its faults, and the objects are still to be destroyed after it. */
static void write_calls(Writer *writer, const Finding *finding, const GPtrArray *calls) {
    g_string_append(writer->body, writer->is_cxx ? "    DRIVER_TRY\n" : "");
    for (unsigned i = 0; i < calls->len; i++) {
        if (!definition_is(calls->pdata[i], IR_FUNCTION_DESTRUCTOR))
            write_call(writer, ((const Definition *)calls->pdata[i])->function);
        writer->number = "later_number";
    }
    if (needs_second_call(finding, calls))
        write_call(writer, ((const Definition *)calls->pdata[0])->function);
    g_string_append(writer->body, writer->is_cxx ? "    DRIVER_CATCH\n" : "");
    for (unsigned i = 0; i < calls->len; i++)
        if (definition_is(calls->pdata[i], IR_FUNCTION_DESTRUCTOR))
            write_call(writer, ((const Definition *)calls->pdata[i])->function);
    for (unsigned i = writer->variables->len; i-- > 0;)
        if (can_delete(writer, &g_array_index(writer->variables, Variable, i)))
            write_destruction(writer, &g_array_index(writer->variables, Variable, i));
}

/* ---- The file ---- */

static bool write_includes(GString *out, const Catalog *catalog, const GPtrArray *included) {
    for (unsigned i = 0; i < included->len; i++) {
        const CompileCommand *command = included->pdata[i];
        const char *path = path_from_root(catalog->result->root, command->path);
        if (strpbrk(path, "\"\r\n"))
            return false;
        bool has_main = g_ptr_array_find(catalog->mains, command, NULL);
        if (has_main)
            g_string_append_printf(out, "#define main unused_main%u\n", i + 1);
        g_string_append_printf(out, "#include \"%s\"\n%s", path, has_main ? "#undef main\n" : "");
    }
    return true;
}

static void write_helpers(GString *out, const Writer *writer) {
    if (writer->needs_streams)
        g_string_append(out, writer->is_cxx ? "#include <sstream>\n#include <stdio.h>\n" : "#include <stdio.h>\n");
    g_string_append(out, "#include <stdlib.h>\n#include <string.h>\n\n"
                         "#define DRIVER_ROOM 65536 /* bytes behind each pointer argument */\n");
    if (writer->is_cxx)
        g_string_append(out, "#ifdef __EXCEPTIONS\n#define DRIVER_TRY try {\n#define DRIVER_CATCH } catch (...) {}\n"
                             "#else\n#define DRIVER_TRY\n#define DRIVER_CATCH\n#endif\n");
    if (writer->needs_streams)
        g_string_append(out, "\nstatic char *numbers(long number) {\n"
                             "    char *text = (char *)calloc(1, DRIVER_ROOM), *end = text;\n"
                             "    while (end < text + 1000)\n"
                             "        end += sprintf(end, \"%ld\\n\", number);\n"
                             "    return text;\n}\n");
}

/* False if there are too few calls for this style. */
static bool narrow_to_pair(GPtrArray *calls, DriverStyle style) {
    unsigned kept = style - DRIVER_FIRST_PAIR;
    if (calls->len <= 2 || kept >= calls->len - 1)
        return false;
    calls->pdata[0] = calls->pdata[kept];
    g_ptr_array_remove_range(calls, 1, calls->len - 2);
    return true;
}

char *driver_write(const Catalog *catalog, const Finding *finding, DriverStyle style, GPtrArray *included) {
    g_autoptr(GPtrArray) traced = driver_traced_functions(catalog, finding);
    g_autoptr(GPtrArray) calls = driver_calls(catalog, finding, traced);
    if (calls->len == 0 || (style >= DRIVER_FIRST_PAIR && !narrow_to_pair(calls, style)))
        return NULL;
    const CompileCommand *first = ((const Definition *)calls->pdata[0])->command;
    for (unsigned i = 0; i < (style >= DRIVER_ALL_SOURCES ? calls->len : 1); i++)
        add_once(included, ((const Definition *)calls->pdata[i])->command);
    for (unsigned i = 0; style == DRIVER_ALL_SOURCES && i < traced->len; i++) {
        const Definition *definition = traced->pdata[i];
        if (definition->command && definition->command->is_cxx == first->is_cxx && definition->function->owner)
            add_once(included, definition->command);
    }

    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) globals = g_string_new(NULL), body = g_string_new(NULL);
    g_autoptr(GArray) variables = g_array_new(false, false, sizeof(Variable));
    Writer writer = {arena, catalog, style, first->is_cxx, false, "number", traced, globals, body, variables};
    write_calls(&writer, finding, calls);

    g_autoptr(GString) out = g_string_new(
        "/* Written by `allocmatch reproduce`. To keep it as a test, compile it in place of the source that it "
        "includes,\n"
        " * with that file's flags and the project's root as an include path, and run it under `allocmatch run`. */\n");
    if (!write_includes(out, catalog, included))
        return NULL;
    write_helpers(g_string_append_c(out, '\n'), &writer);
    g_string_append_printf(out,
                           "\n%s\nint main(int argc, char **argv) {\n"
                           "    const long number = argc > 1 ? atol(argv[1]) : 8;\n"
                           "    const char *const text = argc > 2 ? argv[2] : \"text\";\n"
                           "    const long later_number = argc > 3 ? atol(argv[3]) : number;\n"
                           "    (void)text, (void)later_number;\n"
                           "%s    return 0;\n}\n",
                           globals->str, body->str);
    return g_string_free(g_steal_pointer(&out), false);
}
