/* Functions and globals, apart from their bodies. */
#include "frontend/lower/unit.h"

#include <string.h>

/* ---- Functions ---- */

static const char *builtin_name(const char *name) {
    static const char prefix[] = "__builtin_";
    if (!g_str_has_prefix(name, prefix))
        return name;
    name += strlen(prefix);
    if (g_str_equal(name, "operator_new"))
        return "operator new";
    if (g_str_equal(name, "operator_delete"))
        return "operator delete";
    return g_str_has_prefix(name, "alloca") ? "alloca" : name;
}

static const char *simple_function_name(Unit *unit, CXCursor declaration) {
    /* A pattern's constructor is spelled with its template parameters. */
    if (declaration.kind == CXCursor_Constructor)
        return scope_around(unit, declaration)->name;
    if (declaration.kind == CXCursor_Destructor)
        return arena_printf(unit->scratch, "~%s", scope_around(unit, declaration)->name);
    return builtin_name(take_string(unit->scratch, clang_getCursorSpelling(declaration)));
}

/* Builtins state this in an implicit attribute, which libclang does not show. */
static bool is_noreturn_builtin(const char *name) {
    static const char *const names[] = {"unreachable", "trap",    "abort",        "exit", "_exit",
                                        "_Exit",       "longjmp", "verbose_trap", NULL};
    return g_strv_contains(names, name);
}

static uint32_t member_flags(CXCursor method) {
    enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(method);
    bool has_explicit_object =
        clang_Cursor_getNumArguments(method) > 0 && declaration_is_explicit_object(clang_Cursor_getArgument(method, 0));
    return (clang_CXXMethod_isStatic(method) || has_explicit_object ? 0 : IR_FUNCTION_METHOD) |
           (method.kind == CXCursor_Constructor ? IR_FUNCTION_CONSTRUCTOR : 0) |
           (method.kind == CXCursor_Destructor ? IR_FUNCTION_DESTRUCTOR : 0) |
           (clang_CXXMethod_isVirtual(method) ? IR_FUNCTION_VIRTUAL : 0) |
           (clang_CXXMethod_isConst(method) ? IR_FUNCTION_CONST : 0) |
           (access == CX_CXXPrivate || access == CX_CXXProtected ? 0 : IR_FUNCTION_PUBLIC) |
           (declaration_is_implicit(method) ? IR_FUNCTION_SYNTHETIC : 0);
}

static uint32_t function_flags(Unit *unit, const Function *function, CXCursor first) {
    /* Old C also declares an unknown function implicitly, but without a prototype. */
    bool is_builtin = !function->owner && declaration_is_implicit(first) &&
                      clang_getCanonicalType(declaration_type(first)).kind == CXType_FunctionProto;
    bool is_noreturn = function->traits.has_noreturn_type || (is_builtin && is_noreturn_builtin(function->ir.name));
    return (function->owner ? member_flags(first) : IR_FUNCTION_PUBLIC) | (is_noreturn ? IR_FUNCTION_NORETURN : 0) |
           (function->traits.is_noexcept || unit->options->no_exceptions ? IR_FUNCTION_NOEXCEPT : 0) |
           (clang_Cursor_isVariadic(first) ? IR_FUNCTION_VARIADIC : 0) |
           (is_builtin || function->is_library || cursor_in_system_header(first) ? IR_FUNCTION_SYSTEM : 0);
}

static void find_parameters(Unit *unit, Function *function) {
    function->parameter_count = (uint32_t)MAX(clang_Cursor_getNumArguments(function->declaration), 0);
    function->parameters = ARENA_NEW(unit->scratch, Type *, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        function->parameters[i] = type_of(unit, declaration_type(clang_Cursor_getArgument(function->declaration, i)));
}

Function *function_of(Unit *unit, CXCursor declaration) {
    bool is_template = declaration.kind == CXCursor_FunctionTemplate;
    declaration = declaration_without_template(declaration);
    CXCursor first = clang_getCanonicalCursor(declaration);
    Function *function = g_hash_table_lookup(unit->functions, first.data[0]);
    if (function) {
        /* A later declaration may add attributes. */
        if (function->declaration.data[0] != declaration.data[0] && !function->is_library)
            read_function_attributes(unit, function, declaration);
        return function;
    }
    function = ARENA_NEW(unit->scratch, Function, 1);
    g_hash_table_insert(unit->functions, (void *)first.data[0], function);
    const Scope *scope = scope_around(unit, first);
    CXType type = declaration_type(declaration);
    function->declaration = declaration;
    function->traits = function_traits(declaration);
    function->ir.name = arena_printf(unit->scratch, "%s%s", scope->prefix, simple_function_name(unit, first));
    function->result = type_of(unit, clang_getResultType(type));
    if (declaration.kind != CXCursor_FunctionDecl)
        function->owner = type_of_record(unit, clang_getCursorSemanticParent(first));
    function->is_library =
        function->owner ? function->owner->ir.flags & IR_TYPE_LIBRARY : is_library_declaration(unit, declaration);
    function->ir.flags = function_flags(unit, function, first);
    if (is_template || scope->is_pattern || type_is_dependent(type))
        function->ir.flags |= IR_FUNCTION_PATTERN;
    find_parameters(unit, function);
    read_function_attributes(unit, function, declaration);
    return function;
}

static Function *new_variant(Unit *unit, Function *function) {
    g_assert(function);
    Function *variant = arena_copy(unit->scratch, function, sizeof *function);
    variant->ir.key = 0;
    variant->ir.body = NULL;
    return function->variant = variant;
}

Function *function_with_owner(Unit *unit, Function *method, Type *owner) {
    for (Function *variant = method; variant; variant = variant->variant)
        if (variant->owner == owner)
            return variant;
    Function *variant = new_variant(unit, method);
    const char *name = method->ir.name + strlen(scope_inside(unit, method->owner->declaration)->prefix);
    variant->owner = owner;
    variant->ir.name = arena_printf(unit->scratch, "%s%s", scope_inside(unit, owner->declaration)->prefix, name);
    return variant;
}

Function *function_without_virtual_bases(Unit *unit, Function *constructor) {
    if (constructor->is_library || constructor->skips_virtual_bases || !constructor->owner->traits.has_virtual_bases)
        return constructor;
    if (!constructor->variant) {
        IrKey key = key_of_text(function_key(unit, constructor), "as a base");
        Function *variant = new_variant(unit, constructor);
        variant->skips_virtual_bases = true;
        function_set_key(unit, variant, key);
    }
    return constructor->variant;
}

Function *function_new(Unit *unit, Origin origin, const char *name, Type *result) {
    Function *function = ARENA_NEW(unit->scratch, Function, 1);
    function->origin = origin;
    function->declaration = clang_getNullCursor();
    function->is_library = origin == ORIGIN_MODEL;
    function->result = result ? result : type_of(unit, (CXType){0});
    function->ir.name = name;
    function->ir.flags = IR_FUNCTION_PUBLIC | (origin == ORIGIN_MODEL ? IR_FUNCTION_SYSTEM : IR_FUNCTION_SYNTHETIC);
    return function;
}

/* The main file's own definitions are always kept, as two programs of one project may use the same names. */
static bool is_in_main_file(const Function *function) {
    return function->origin == ORIGIN_DECLARED &&
           clang_Location_isFromMainFile(clang_getCursorLocation(function->declaration));
}

IrKey function_set_key(Unit *unit, Function *function, IrKey key) {
    function->ir.key = key;
    if (key_register(unit, &function->ir.key) || !function->is_library) {
        function->is_left_out = key_is_known(unit, key) && !is_in_main_file(function);
        g_ptr_array_add(unit->mentioned_functions, function);
    }
    return key;
}

/* The engine tells library functions apart by name and types alone, and those are much cheaper than a USR. */
static IrKey library_function_key(Unit *unit, const Function *function) {
    IrKey key = key_of_pair(key_of_text(type_key(unit, function->owner), function->ir.name), function->ir.flags);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        Type *type = function->parameters[i];
        key = key_of_pair(key, type_key(unit, type));
        g_ptr_array_add(unit->library_arguments, type_is_reference(type) ? type->element : type);
    }
    return key_of_pair(key, type_key(unit, function->result));
}

IrKey function_key(Unit *unit, Function *function) {
    if (!function || function->ir.key)
        return function ? function->ir.key : 0;
    if (function->is_library)
        return function_set_key(unit, function, library_function_key(unit, function));
    function->ir.key = key_of_usr(function->declaration);
    bool is_internal = clang_getCursorLinkage(function->declaration) != CXLinkage_External;
    if (is_internal) {
        CXCursor definition = clang_getCursorDefinition(function->declaration);
        IrKey key = key_of_pair(function->ir.key, type_key(unit, function->owner));
        function->ir.key =
            key_with_file(unit, key, clang_Cursor_isNull(definition) ? function->declaration : definition);
        function->ir.flags |= IR_FUNCTION_INTERNAL;
    }
    /* USRs leave out the constraints that tell some templates apart. */
    if (is_internal || (function->ir.flags & IR_FUNCTION_PATTERN))
        key_register_distinct(unit, &function->ir.key);
    return function_set_key(unit, function, function->ir.key);
}

static void list_parameters(Unit *unit, Function *function) {
    IrFunction *ir = &function->ir;
    IrParameter *parameters = ARENA_NEW(unit->arena, IrParameter, function->parameter_count + 1);
    ir->parameters = parameters;
    ir->parameter_count = 0;
    if (ir->flags & IR_FUNCTION_METHOD)
        parameters[ir->parameter_count++] =
            (IrParameter){type_key(unit, type_pointer_to(unit, function->owner)), ir->flags & IR_FUNCTION_CONST};
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        bool is_const = function->origin == ORIGIN_DECLARED &&
                        points_to_const(declaration_type(clang_Cursor_getArgument(function->declaration, i)));
        parameters[ir->parameter_count++] = (IrParameter){type_key(unit, function->parameters[i]), is_const};
    }
}

static void list_overrides(Unit *unit, Function *function) {
    CXCursor *overridden = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(function->declaration, &overridden, &count);
    IrKey *keys = ARENA_NEW(unit->arena, IrKey, count);
    for (unsigned i = 0; i < count; i++)
        keys[i] = function_key(unit, function_of(unit, overridden[i]));
    clang_disposeOverriddenCursors(overridden);
    function->ir.overrides = keys;
    function->ir.override_count = count;
}

/* A member template of a class template is instantiated in two steps. */
static CXCursor original_template(CXCursor function) {
    CXCursor origin = clang_getNullCursor();
    for (CXCursor next = clang_getSpecializedCursorTemplate(function); cursor_is_function(next);
         next = clang_getSpecializedCursorTemplate(next))
        origin = next;
    return origin;
}

/* The C library's `extern inline` wrappers only obscure the functions that the engine knows by name. */
static CXCursor find_definition(const Function *function) {
    CXCursor definition = clang_getCursorDefinition(function->declaration);
    bool is_wrapper = clang_Cursor_getStorageClass(definition) == CX_SC_Extern && cursor_in_system_header(definition);
    return is_wrapper ? clang_getNullCursor() : definition;
}

static bool needs_linkage_name(const Function *function, const char *name) {
    bool is_special = (function->ir.flags & (IR_FUNCTION_CONSTRUCTOR | IR_FUNCTION_DESTRUCTOR)) ||
                      g_str_has_prefix(name, "operator new") || g_str_has_prefix(name, "operator delete");
    return is_special && !(function->ir.flags & IR_FUNCTION_PATTERN);
}

static CXCursor complete_declared(Unit *unit, Function *function) {
    IrFunction *ir = &function->ir;
    const char *name = simple_function_name(unit, function->declaration);
    CXCursor definition = find_definition(function);
    if (!clang_Cursor_isNull(definition)) {
        /* Without a prototype, only the definition has the parameters. */
        function->declaration = definition;
        find_parameters(unit, function);
        read_function_attributes(unit, function, definition);
        if (function_traits(definition).has_inline_keyword)
            ir->flags |= IR_FUNCTION_INLINE;
        if (needs_linkage_name(function, name) && !clang_isInvalidDeclaration(definition))
            ir->linkage_name = take_string(unit->arena, clang_Cursor_getMangling(definition));
    }
    ir->range = range_of_name(unit, function->declaration, name);
    if (ir->flags & IR_FUNCTION_VIRTUAL)
        list_overrides(unit, function);
    CXCursor pattern = original_template(function->declaration);
    if (!clang_Cursor_isNull(pattern) && !cursor_in_system_header(pattern))
        ir->pattern = function_key(unit, function_of(unit, pattern));
    return definition;
}

CXCursor function_complete(Unit *unit, Function *function) {
    IrFunction *ir = &function->ir;
    bool is_users = function->origin == ORIGIN_DECLARED && !function->is_library;
    CXCursor definition = is_users ? complete_declared(unit, function) : clang_getNullCursor();
    ir->name = arena_strdup(unit->arena, ir->name);
    ir->owner = type_key(unit, function->owner);
    ir->result = type_key(unit, function->result);
    list_parameters(unit, function);
    return definition;
}

bool method_is_user_provided(CXCursor method) {
    CXCursor first = clang_getCanonicalCursor(method);
    return !clang_CXXMethod_isDefaulted(first) && !clang_CXXMethod_isDeleted(first);
}

/* ---- Globals ---- */

Global *global_of(Unit *unit, CXCursor declaration) {
    CXCursor first = clang_getCanonicalCursor(declaration);
    Global *global = g_hash_table_lookup(unit->globals, first.data[0]);
    if (!global) {
        global = ARENA_NEW(unit->scratch, Global, 1);
        CXCursor definition = clang_getCursorDefinition(declaration);
        global->declaration = clang_Cursor_isNull(definition) ? declaration : definition;
        global->type = type_of(unit, declaration_type(global->declaration));
        global->ir.key = key_of_usr(first);
        if (clang_getCursorLinkage(first) != CXLinkage_External) {
            global->ir.key = key_with_file(unit, global->ir.key, global->declaration);
            key_register_distinct(unit, &global->ir.key);
        }
        global->is_left_out = key_is_known(unit, global->ir.key) &&
                              !clang_Location_isFromMainFile(clang_getCursorLocation(global->declaration));
        g_hash_table_insert(unit->globals, (void *)first.data[0], global);
        g_ptr_array_add(unit->mentioned_globals, global);
    }
    /* libclang does not count C's `int n;` as a definition. */
    bool is_member = cursor_is_record(clang_getCursorSemanticParent(first));
    if (clang_isCursorDefinition(global->declaration) ||
        (!is_member && !clang_Cursor_hasVarDeclExternalStorage(declaration)))
        global->ir.flags |= IR_GLOBAL_DEFINED;
    return global;
}

Global *global_new_temporary(Unit *unit, Global *owner, Type *type) {
    Global *global = ARENA_NEW(unit->scratch, Global, 1);
    global->declaration = clang_getNullCursor();
    global->ir = owner->ir;
    global->ir.key = key_of_pair(owner->ir.key, ++owner->temporary_count);
    global->ir.type = type_key(unit, type);
    global->ir.alignment = type_alignment(type);
    global->ir.flags = IR_GLOBAL_DEFINED;
    g_ptr_array_add(unit->mentioned_globals, global);
    return global;
}

Global *global_of_thrown_pointer(Unit *unit) {
    static const char name[] = "the exception";
    Global *global = g_hash_table_lookup(unit->globals, name);
    if (!global) {
        global = ARENA_NEW(unit->scratch, Global, 1);
        *global = (Global){.ir = {.key = key_of_text(0, name), .name = name}, .declaration = clang_getNullCursor()};
        g_hash_table_insert(unit->globals, (void *)name, global);
        g_ptr_array_add(unit->mentioned_globals, global);
    }
    return global;
}

static enum CXChildVisitResult find_local(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData found) {
    const Node *node = node_of(cursor);
    NodeClass form = node ? node_class(node) : NODE_None;
    /* An implicit `this` is not visited. */
    if (form == NODE_MemberExpr)
        return node_class(node_operand(node)) == NODE_DeclRefExpr ? CXChildVisit_Recurse
                                                                  : (*(bool *)found = true, CXChildVisit_Break);
    if (form == NODE_DeclRefExpr) {
        CXCursor target = clang_getCursorReferenced(cursor);
        *(bool *)found = target.kind != CXCursor_EnumConstantDecl && !cursor_is_function(target) &&
                         clang_Cursor_hasVarDeclGlobalStorage(target) != 1;
    } else {
        *(bool *)found = form == NODE_CXXThisExpr || form == NODE_AddrLabelExpr;
    }
    return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool initializer_reads_locals(CXCursor variable) {
    bool found = false;
    clang_visitChildren(variable, find_local, &found);
    return found;
}

static void add_initializer(Unit *unit, Global *global) {
    Function *initializer =
        function_new(unit, ORIGIN_INITIALIZER, arena_printf(unit->scratch, "initializer of %s", global->ir.name), NULL);
    initializer->global = global;
    initializer->ir.range = global->ir.range;
    if (scope_around(unit, global->declaration)->is_pattern)
        initializer->ir.flags |= IR_FUNCTION_PATTERN;
    global->ir.initializer = function_set_key(unit, initializer, key_of_text(global->ir.key, "initializer"));
    initializer->is_left_out = false;
}

void global_complete(Unit *unit, Global *global) {
    CXCursor declaration = global->declaration;
    if (clang_Cursor_isNull(declaration))
        return;
    IrGlobal *ir = &global->ir;
    const char *name = take_string(unit->scratch, clang_getCursorSpelling(declaration));
    CXType type = clang_getCanonicalType(declaration_type(declaration));
    bool is_local = cursor_is_function(clang_getCursorSemanticParent(declaration));
    ir->name = arena_printf(unit->arena, "%s%s", scope_around(unit, declaration)->prefix, name);
    ir->type = type_key(unit, global->type);
    ir->alignment = declared_alignment(unit, declaration);
    ir->range = range_of_name(unit, declaration, name);
    ir->flags |= (clang_isConstQualifiedType(type) ? IR_GLOBAL_CONST : 0) |
                 (clang_isVolatileQualifiedType(type) ? IR_GLOBAL_VOLATILE : 0) |
                 (cursor_in_system_header(declaration) ? IR_GLOBAL_SYSTEM : 0) | (is_local ? IR_GLOBAL_LOCAL : 0);
    if (is_library_declaration(unit, declaration) || clang_isInvalidDeclaration(declaration)) {
        ir->flags &= ~(uint32_t)IR_GLOBAL_DEFINED;
        return;
    }
    if (node_of(clang_Cursor_getVarDeclInitializer(declaration)) &&
        !(is_local && initializer_reads_locals(declaration)))
        add_initializer(unit, global);
}
