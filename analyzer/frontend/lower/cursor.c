/* Small conveniences over libclang's cursors. */
#include "frontend/lower/unit.h"

#include <math.h>
#include <string.h>

static Cursors take_buffer(const Unit *unit, Arena *arena) {
    GArray *buffer = unit->cursor_buffer;
    Cursors cursors = {arena_copy(arena, buffer->data, sizeof(CXCursor) * buffer->len), buffer->len};
    g_array_set_size(buffer, 0);
    return cursors;
}

static enum CXChildVisitResult collect_child(CXCursor child, G_GNUC_UNUSED CXCursor parent, CXClientData buffer) {
    g_array_append_val(buffer, child);
    return CXChildVisit_Continue;
}

Cursors cursor_children(Unit *unit, Arena *arena, CXCursor parent) {
    clang_visitChildren(parent, collect_child, unit->cursor_buffer);
    return take_buffer(unit, arena);
}

/* Attributes are visited before all other children. */
static enum CXChildVisitResult collect_attribute(CXCursor child, CXCursor parent, CXClientData buffer) {
    return clang_isAttribute(child.kind) ? collect_child(child, parent, buffer) : CXChildVisit_Break;
}

Cursors cursor_attributes(Unit *unit, CXCursor declaration) {
    if (!clang_Cursor_hasAttrs(declaration))
        return (Cursors){0};
    clang_visitChildren(declaration, collect_attribute, unit->cursor_buffer);
    return take_buffer(unit, unit->scratch);
}

static enum CXVisitorResult collect_member(CXCursor member, CXClientData buffer) {
    g_array_append_val(buffer, member);
    return CXVisit_Continue;
}

Cursors cursor_members(Unit *unit, MemberVisitor visit, CXType record) {
    visit(record, collect_member, unit->cursor_buffer);
    return take_buffer(unit, unit->scratch);
}

bool cursor_is_function(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction:
    case CXCursor_FunctionTemplate:
        return true;
    default:
        return false;
    }
}

bool cursor_is_record(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_StructDecl:
    case CXCursor_ClassDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization:
        return true;
    default:
        return false;
    }
}

/* Parameters, the hidden variable of a structured binding and variable template specializations too. */
bool cursor_is_variable(CXCursor cursor) {
    return clang_isDeclaration(cursor.kind) && clang_Cursor_hasVarDeclGlobalStorage(cursor) >= 0;
}

bool cursor_in_system_header(CXCursor cursor) {
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

int64_t encode_real(double number) {
    double magnitude = fabs(number);
    int64_t bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    return number < 0 ? -bits : bits;
}

bool evaluate_constant(const Unit *unit, const Node *expression, int64_t *value) {
    if (node_is_dependent(expression))
        return false;
    CXEvalResult result = clang_Cursor_Evaluate(node_cursor(unit->clang, expression));
    if (!result)
        return false;
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    if (kind == CXEval_Int)
        *value = clang_EvalResult_getAsLongLong(result);
    else if (kind == CXEval_Float)
        *value = encode_real(clang_EvalResult_getAsDouble(result));
    clang_EvalResult_dispose(result);
    return kind == CXEval_Int || kind == CXEval_Float;
}
