/* Files, source ranges, and where the parse errors are. */
#include "frontend/lower/unit.h"

#include <string.h>

static uint32_t file_number(Unit *unit, CXFile file, CXSourceLocation location) {
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(unit->file_numbers, file));
    if (!number) {
        const char *path = unit->options->path_of(file, unit->options->data);
        IrFile entry = {arena_strdup(unit->arena, path), clang_Location_isInSystemHeader(location)};
        number = g_array_append_val(unit->files, entry)->len;
        g_hash_table_insert(unit->file_numbers, file, GUINT_TO_POINTER(number));
    }
    return number - 1;
}

void register_main_file(Unit *unit) {

    CXString name = clang_getTranslationUnitSpelling(unit->clang);
    CXFile file = clang_getFile(unit->clang, clang_getCString(name));
    clang_disposeString(name);
    if (file)
        file_number(unit, file, clang_getLocationForOffset(unit->clang, file, 0));
}

/* An empty range at the place where the user sees the token: in a macro's argument, or else at the macro's use. */
static IrRange range_at(Unit *unit, CXSourceLocation location, CXFile *file, bool *in_macro) {
    IrRange range = {0};
    unsigned offset = 0;
    clang_getFileLocation(location, file, &range.line, &range.column, &offset);
    if (!*file)
        return (IrRange){0};
    range.file = file_number(unit, *file, location);
    range.end_line = range.line;
    range.end_column = range.column;
    if (in_macro) {
        CXFile spelling_file = NULL;
        unsigned spelling_offset = 0;
        clang_getSpellingLocation(location, &spelling_file, NULL, NULL, &spelling_offset);
        *in_macro = spelling_file != *file || spelling_offset != offset;
    }
    return range;
}

IrRange range_of_extent(Unit *unit, CXCursor cursor, bool *in_macro) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile file = NULL;
    IrRange range = range_at(unit, clang_getRangeStart(extent), &file, in_macro);
    if (!file)
        return range;
    CXFile end_file = NULL;
    clang_getFileLocation(clang_getRangeEnd(extent), &end_file, &range.end_line, &range.end_column, NULL);
    /* A macro can put its arguments in any order. */
    if (end_file != file || range.end_line < range.line ||
        (range.end_line == range.line && range.end_column <= range.column)) {
        range.end_line = range.line;
        range.end_column = range.column + 1;
    }
    return range;
}

IrRange range_of_name(Unit *unit, CXCursor declaration, const char *name) {
    CXFile file = NULL;
    IrRange range = range_at(unit, clang_getCursorLocation(declaration), &file, NULL);
    if (file)
        range.end_column += name && *name && *name != '(' ? (uint32_t)strlen(name) : 1;
    return range;
}

static int compare_starts(const void *left, const void *right) {
    const IrRange *a = left;
    const IrRange *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

void find_errors(Unit *unit) {
    unsigned count = clang_getNumDiagnostics(unit->clang);
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->clang, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CXFile file = NULL;
            IrRange place = range_at(unit, clang_getDiagnosticLocation(diagnostic), &file, NULL);
            g_array_append_val(unit->errors, place);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    g_array_sort(unit->errors, compare_starts);
}

bool holds_error(const Unit *unit, IrRange range) {
    IrRange end = {range.file, range.end_line, range.end_column, 0, 0};
    for (uint32_t i = 0; i < unit->errors->len; i++) {
        const IrRange *error = &g_array_index(unit->errors, IrRange, i);
        if (compare_starts(error, &range) >= 0)
            return error->line && compare_starts(error, &end) <= 0;
    }
    return false;
}
