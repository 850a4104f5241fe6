/* The guard on templates. A project layer may be parsed as a complete unit, which gives up on instantiating what it has
 * only declared; a definition in the unit then comes too late. */
#include "frontend/guard/guard.h"

#include "frontend/clang_string.h"

typedef struct {
    Guard *guard;
    const IrUnit *shared;
} Check;

static bool is_templated(CXCursor declaration) {
    for (; clang_isDeclaration(declaration.kind); declaration = clang_getCursorSemanticParent(declaration))
        if (declaration.kind == CXCursor_FunctionTemplate || declaration.kind == CXCursor_ClassTemplate ||
            declaration.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

static bool awaits_definition(const IrUnit *unit, const char *name) {
    for (const IrFunction *at = unit->functions; at < unit->functions + unit->function_count; at++)
        if (!at->body && (at->pattern || at->flags & IR_FUNCTION_SYSTEM) && g_str_has_suffix(at->name, name))
            return true;
    for (const IrGlobal *at = unit->globals; at < unit->globals + unit->global_count; at++)
        if (!(at->flags & IR_GLOBAL_DEFINED) && g_str_has_suffix(at->name, name))
            return true;
    return false;
}

static enum CXChildVisitResult check_declaration(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data) {
    const Check *check = data;
    const Trace *trace = check->guard->trace;
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec)
        return CXChildVisit_Recurse;
    if (!clang_isDeclaration(cursor.kind))
        return CXChildVisit_Continue;
    CXCursor first = clang_getCanonicalCursor(cursor);
    if (clang_equalCursors(first, cursor) || !is_templated(cursor))
        return CXChildVisit_Continue;
    CXFile handle;
    clang_getFileLocation(clang_getCursorLocation(first), &handle, NULL, NULL, NULL);
    uint32_t file = trace_find_handle(trace, handle);
    char *name = take_string(trace->arena, clang_getCursorSpelling(cursor));
    if (!g_str_has_prefix(name, "operator"))
        name[strcspn(name, "<")] = '\0'; /* a constructor is spelled with its template's parameters */
    if (file >= trace->first_project_file && file < trace->main_file && awaits_definition(check->shared, name))
        guard_object(check->guard, file, "uses %s, which this unit defines later", name);
    return CXChildVisit_Continue;
}

void guard_check_templates(Guard *guard, const IrUnit *shared) {
    clang_visitChildren(clang_getTranslationUnitCursor(guard->trace->unit), check_declaration, &(Check){guard, shared});
}
