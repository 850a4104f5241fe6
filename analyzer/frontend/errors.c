#include "frontend/errors.h"

#include "frontend/clang_string.h"
#include "project/config.h"
#include "support/path.h"

#define NOT_TEXT "the file is binary or UTF-16"
#define SAVE_AS_UTF8 "save it as UTF-8"

/* An error with no place may also be about the source as a whole, such as its encoding. */
static bool is_about_flags(CXDiagnostic diagnostic) {
    if (!clang_equalLocations(clang_getDiagnosticLocation(diagnostic), clang_getNullLocation()))
        return false;
    CXString message = clang_getDiagnosticSpelling(diagnostic);
    bool names_flag = strstr(clang_getCString(message), " '-") != NULL;
    clang_disposeString(message);
    return names_flag;
}

void errors_visit(CXTranslationUnit unit, ErrorVisitor visit, void *data) {
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(diagnostics); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(diagnostics, i);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error || is_about_flags(diagnostic))
            continue;
        CXFile file;
        unsigned line;
        clang_getFileLocation(location, &file, &line, NULL, NULL);
        visit(diagnostic, file, line, data);
    }
}

typedef struct {
    const Job *job;
    Arena *arena;
    Trouble trouble;
    bool lacks_header;
    unsigned count;
} Reading;

/* A missing header explains the errors around it, so it is the one to show. */
static void read_error(CXDiagnostic error, CXFile file, unsigned line, void *data) {
    Reading *reading = data;
    if (reading->count++ && reading->lacks_header)
        return;
    const char *message = take_string(reading->arena, clang_getDiagnosticSpelling(error));
    reading->lacks_header = strstr(message, "' file not found") != NULL;
    if (reading->count > 1 && !reading->lacks_header)
        return;
    reading->trouble = (Trouble){.cause = message};
    if (file) {
        g_autofree char *real = path_resolve("/", take_string(reading->arena, clang_getFileName(file)));
        reading->trouble.path = arena_strdup(reading->arena, path_from_root(reading->job->root, real));
        reading->trouble.line = line;
        clang_getFileLocation(clang_getDiagnosticLocation(error), NULL, NULL, &reading->trouble.column, NULL);
    }
}

static void find_warning(CXDiagnostic error, G_GNUC_UNUSED CXFile file, G_GNUC_UNUSED unsigned line, void *is_found) {
    CXString option = clang_getDiagnosticOption(error, NULL);
    *(bool *)is_found |= g_str_has_prefix(clang_getCString(option), "-W");
    clang_disposeString(option);
}

bool errors_include_warning(CXTranslationUnit unit) {
    bool is_found = false;
    errors_visit(unit, find_warning, &is_found);
    return is_found;
}

static bool is_binary(CXTranslationUnit unit, const char *path) {
    size_t size = 0;
    CXFile file = clang_getFile(unit, path);
    const char *text = file ? clang_getFileContents(unit, file, &size) : NULL;
    /* GCC skips a stray NUL with a warning, and so does Clang; UTF-16 and binary data are full of them. */
    size_t zeroes = 0;
    for (const char *at = text; at && (at = memchr(at, '\0', size - (size_t)(at - text))); at++)
        zeroes++;
    return zeroes > size / 4;
}

static const char *advise(const Reading *reading) {
    const Job *job = reading->job;
    if (strstr(reading->trouble.cause, "byte order mark"))
        return SAVE_AS_UTF8;
    if (strstr(reading->trouble.cause, "nesting level exceeded"))
        return "nest it less deeply, or exclude the file in " CONFIG_FILE_NAME;
    if (reading->lacks_header && job->is_guessed)
        return "add its folder with -I, after -- or in " CONFIG_FILE_NAME ", or give a compilation database with -p";
    if (reading->lacks_header)
        return "install the library that has it or, if it is generated, build the project first";
    return job->is_guessed
               ? "fix the error, or give the flags that the file needs, after -- or in a compilation database"
               : "fix the error; if only GCC accepts this code, exclude the file in " CONFIG_FILE_NAME;
}

Trouble errors_describe(CXTranslationUnit unit, const Job *job, Arena *arena, bool *lacks_header) {
    Reading reading = {.job = job, .arena = arena};
    errors_visit(unit, read_error, &reading);
    *lacks_header = reading.lacks_header;
    if (job->path && is_binary(unit, job->path))
        return (Trouble){.cause = NOT_TEXT, .advice = SAVE_AS_UTF8};
    Trouble trouble = reading.trouble;
    g_autofree char *culprit = trouble.path ? path_absolute(job->root, trouble.path) : NULL;
    if (culprit && is_binary(unit, culprit))
        return (Trouble){NOT_TEXT, SAVE_AS_UTF8, trouble.path, trouble.line, trouble.column};
    if (reading.count > 1)
        trouble.cause = arena_printf(arena, "%s (one of %u errors)", trouble.cause, reading.count);
    trouble.advice = reading.count ? advise(&reading) : NULL;
    return trouble;
}
