/* Finds a unit's own definitions, then completes everything that they mention until nothing is left. */
#include "frontend/lower/unit.h"

#include <limits.h>

/* ---- Roots ---- */

static void add_function_root(Unit *unit, CXCursor cursor) {
    CXCursor declaration = declaration_without_template(cursor);
    if (!clang_isCursorDefinition(declaration) ||
        (declaration.kind != CXCursor_FunctionDecl && !method_is_user_provided(declaration)))
        return;
    Function *function = function_of(unit, cursor);
    function->declaration = declaration;
    function_key(unit, function);
    if (function->ir.flags & IR_FUNCTION_CONSTRUCTOR)
        function_without_virtual_bases(unit, function);
    /* The instantiations of a member template are listed nowhere else. */
    bool is_callable =
        (function->ir.flags & IR_FUNCTION_CONSTRUCTOR) || g_str_has_suffix(function->ir.name, "::operator()");
    if (function->owner && is_callable && !function->is_library &&
        clang_getSpecializedCursorTemplate(declaration).kind == CXCursor_FunctionTemplate) {
        type_key(unit, function->owner);
        record_add_method(function->owner, function);
        function->owner->is_left_out = false;
    }
}

/* A constant that no other file can name and that runs no code matters only where it is used. */
static void add_global_root(Unit *unit, CXCursor cursor) {
    CXType type = clang_getCanonicalType(declaration_type(cursor));
    bool is_defined = clang_isCursorDefinition(cursor) || (!clang_Cursor_hasVarDeclExternalStorage(cursor) &&
                                                           !cursor_is_record(clang_getCursorSemanticParent(cursor)));
    bool is_private_constant = clang_isConstQualifiedType(type) &&
                               clang_getCursorLinkage(cursor) != CXLinkage_External &&
                               type_innermost(type_of(unit, type))->ir.kind == IR_TYPE_INTEGER;
    if (is_defined && !is_private_constant && !type_is_dependent(type))
        global_of(unit, cursor);
}

static enum CXChildVisitResult find_roots(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData unit) {
    if (!clang_isDeclaration(cursor.kind) || cursor_in_system_header(cursor))
        return CXChildVisit_Continue;
    if (cursor_is_function(cursor)) {
        add_function_root(unit, cursor);
        return CXChildVisit_Continue;
    }
    if (cursor_is_variable(cursor)) {
        if (clang_Cursor_hasVarDeclGlobalStorage(cursor))
            add_global_root(unit, cursor);
        return CXChildVisit_Continue;
    }
    bool has_members = cursor_is_record(cursor) || cursor.kind == CXCursor_Namespace ||
                       cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_FriendDecl ||
                       cursor.kind == CXCursor_UnexposedDecl;
    return has_members ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

void add_local_class(Unit *unit, CXCursor record) {
    clang_visitChildren(record, find_roots, unit);
}

/* ---- The worklist ---- */

static void complete_function(Unit *unit, Function *function) {
    CXCursor definition = function_complete(unit, function);
    bool has_body =
        function->origin == ORIGIN_DECLARED ? !clang_Cursor_isNull(definition) : function->origin != ORIGIN_MODEL;
    if (has_body)
        function->ir.body = lower_body(unit, function, definition);
    /* An initializer that cannot be trusted must not pass for "all zeroes". */
    if (function->global && !function->ir.body)
        function->global->ir.flags &= ~(uint32_t)IR_GLOBAL_DEFINED;
}

/* A lambda's body needs its captures, which are known once the function around it has been lowered. */
static bool awaits_captures(const Function *function) {
    return function->owner && function->owner->traits.is_closure && !function->owner->captures;
}

typedef struct {
    uint32_t types, functions, globals, postponed; /* how many of each list are done */
    GPtrArray *postponed_functions;
} Progress;

static bool complete_one(Unit *unit, Progress *done) {
    if (done->globals < unit->mentioned_globals->len) {
        Global *global = unit->mentioned_globals->pdata[done->globals++];
        if (!global->is_left_out)
            global_complete(unit, global);
    } else if (done->functions < unit->mentioned_functions->len) {
        Function *function = unit->mentioned_functions->pdata[done->functions++];
        if (!function->is_left_out && (awaits_captures(function) || function->origin == ORIGIN_THUNK))
            g_ptr_array_add(done->postponed_functions, function);
        else if (!function->is_left_out)
            complete_function(unit, function);
    } else if (done->types < unit->mentioned_types->len) {
        Type *type = unit->mentioned_types->pdata[done->types++];
        if (!type->is_left_out && type->ir.kind == IR_TYPE_RECORD)
            record_complete(unit, type);
    } else if (done->postponed < done->postponed_functions->len) {
        complete_function(unit, done->postponed_functions->pdata[done->postponed++]);
    } else {
        return false;
    }
    return true;
}

static bool needs_library_bodies(Unit *unit) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < unit->library_arguments->len; i++) {
        Type *type = unit->library_arguments->pdata[i];
        if (g_hash_table_add(seen, type) && record_lacks_instantiations(unit, type))
            return true;
    }
    return false;
}

/* ---- The result ---- */

static IrType finish_type(const Unit *unit, Type *type) {
    type_size(type);
    uint32_t count = type->methods ? type->methods->len : 0;
    IrKey *methods = ARENA_NEW(unit->arena, IrKey, count);
    for (uint32_t i = 0; i < count; i++)
        methods[i] = ((const Function *)type->methods->pdata[i])->ir.key;
    type->ir.methods = methods;
    type->ir.method_count = count;
    return type->ir;
}

static IrUnit *finish_unit(const Unit *unit) {
    IrType *types = ARENA_NEW(unit->arena, IrType, unit->mentioned_types->len);
    IrFunction *functions = ARENA_NEW(unit->arena, IrFunction, unit->mentioned_functions->len);
    IrGlobal *globals = ARENA_NEW(unit->arena, IrGlobal, unit->mentioned_globals->len);
    IrUnit result = {.arena = unit->arena,
                     .files = arena_copy(unit->arena, unit->files->data, sizeof(IrFile) * unit->files->len),
                     .types = types,
                     .functions = functions,
                     .globals = globals,
                     .file_count = unit->files->len,
                     .new_alignment = unit->new_alignment,
                     .pointer_size = unit->pointer_size};
    for (uint32_t i = 0; i < unit->mentioned_types->len; i++) {
        Type *type = unit->mentioned_types->pdata[i];
        if (!type->is_left_out)
            types[result.type_count++] = finish_type(unit, type);
    }
    for (uint32_t i = 0; i < unit->mentioned_functions->len; i++) {
        const Function *function = unit->mentioned_functions->pdata[i];
        if (!function->is_left_out)
            functions[result.function_count++] = function->ir;
    }
    for (uint32_t i = 0; i < unit->mentioned_globals->len; i++) {
        const Global *global = unit->mentioned_globals->pdata[i];
        if (!global->is_left_out)
            globals[result.global_count++] = global->ir;
    }
    return arena_copy(unit->arena, &result, sizeof result);
}

static void describe_target(Unit *unit) {
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(unit->clang);
    unit->pointer_size = clang_TargetInfo_getPointerWidth(target) / CHAR_BIT;
    unit->new_alignment = 2 * unit->pointer_size;
    clang_TargetInfo_dispose(target);
}

/* Names as users write them, and without the paths that would tie a unit to one checkout. */
static CXPrintingPolicy new_policy(CXTranslationUnit translation_unit) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(clang_getTranslationUnitCursor(translation_unit));
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressUnwrittenScope, 1);
    return policy;
}

static Unit new_unit(CXTranslationUnit translation_unit, const LowerOptions *options) {
    return (Unit){.clang = translation_unit,
                  .options = options,
                  .arena = arena_new(),
                  .scratch = arena_new(),
                  .policy = new_policy(translation_unit),
                  .files = g_array_new(FALSE, FALSE, sizeof(IrFile)),
                  .errors = g_array_new(FALSE, FALSE, sizeof(IrRange)),
                  .cursor_buffer = g_array_new(FALSE, FALSE, sizeof(CXCursor)),
                  .file_numbers = g_hash_table_new(NULL, NULL),
                  .scopes = g_hash_table_new(NULL, NULL),
                  .types = g_hash_table_new(NULL, NULL),
                  .fields = g_hash_table_new(NULL, NULL),
                  .functions = g_hash_table_new(NULL, NULL),
                  .globals = g_hash_table_new(NULL, NULL),
                  .keys = g_hash_table_new(g_int64_hash, g_int64_equal),
                  .mentioned_types = g_ptr_array_new(),
                  .mentioned_functions = g_ptr_array_new(),
                  .mentioned_globals = g_ptr_array_new(),
                  .library_arguments = g_ptr_array_new()};
}

static void clear_unit(Unit *unit) {
    for (uint32_t i = 0; i < unit->mentioned_types->len; i++) {
        Type *type = unit->mentioned_types->pdata[i];
        g_clear_pointer(&type->methods, g_ptr_array_unref);
        g_clear_pointer(&type->captures, g_hash_table_unref);
    }
    GArray *arrays[] = {unit->files, unit->errors, unit->cursor_buffer};
    GHashTable *tables[] = {unit->file_numbers, unit->scopes,  unit->types, unit->fields,
                            unit->functions,    unit->globals, unit->keys};
    GPtrArray *lists[] = {unit->mentioned_types, unit->mentioned_functions, unit->mentioned_globals,
                          unit->library_arguments};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    clang_PrintingPolicy_dispose(unit->policy);
    arena_free(unit->scratch);
}

LowerResult lower_unit(CXTranslationUnit translation_unit, const LowerOptions *options) {
    Unit unit = new_unit(translation_unit, options);
    describe_target(&unit);
    register_main_file(&unit);
    find_errors(&unit);
    clang_visitChildren(clang_getTranslationUnitCursor(translation_unit), find_roots, &unit);
    g_autoptr(GPtrArray) postponed = g_ptr_array_new();
    Progress done = {.postponed_functions = postponed};
    while (complete_one(&unit, &done)) {
    }
    LowerResult result = {.needs_library_bodies = needs_library_bodies(&unit),
                          .unit = finish_unit(&unit),
                          .refusal = unit.refusal,
                          .unknown_forms = unit.unknown_forms};
    clear_unit(&unit);
    return result;
}
