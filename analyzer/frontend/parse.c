#include "frontend/parse.h"

#include "project/config.h"
#include "support/path.h"

#include <glob.h>

/* Clang gets these folders' files from memory, and no real folder can have their names. */
#define VIRTUAL_FOLDER "/dev/null"
#define GCC_HEADERS_FOLDER VIRTUAL_FOLDER "/gcc"

/* What a further attempt does differently. */
typedef struct {
    bool drops_machine, drops_standard, drops_target, swaps_language, lifts_all_warnings;
    const char *standard;
} Attempt;

char *parse_take_string(Arena *arena, CXString string) {
    const char *text = clang_getCString(string);
    char *kept = arena_strdup(arena, text ? text : "");
    clang_disposeString(string);
    return kept;
}

static const char *find_argument(const Job *job, const char *prefix) {
    for (uint32_t i = 0; i < job->flags.system_arguments.count; i++)
        if (g_str_has_prefix(job->flags.system_arguments.items[i], prefix))
            return job->flags.system_arguments.items[i];
    return NULL;
}

/* ---- Arguments ---- */

static bool is_dropped(const char *argument, Attempt attempt) {
    if (g_str_has_prefix(argument, "-std="))
        return attempt.drops_standard || attempt.swaps_language;
    if (g_str_has_prefix(argument, "-m"))
        return attempt.drops_target || (attempt.drops_machine && !g_ascii_isdigit(argument[2]));
    return attempt.drops_target && (g_str_has_prefix(argument, "--target=") || g_str_has_prefix(argument, "--gcc-"));
}

#define ADD(arguments, ...) g_strv_builder_add_many(arguments, __VA_ARGS__, NULL)

static void add_layer_arguments(GStrvBuilder *arguments, const Job *job, Arena *arena) {
    /* The program checks a layer's inputs by content. Clang would go by their times, which a checkout changes. */
    if (!job->path)
        ADD(arguments, "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp");
    int top = job->layers[PROJECT_LAYER] ? PROJECT_LAYER : SYSTEM_LAYER;
    if (job->layers[top])
        ADD(arguments, "-Xclang", "-fno-validate-pch", "-include-pch",
            arena_printf(arena, "/proc/self/fd/%d", FIRST_LAYER_DESCRIPTOR + top));
}

static char **make_arguments(const Job *job, Attempt attempt, Arena *arena) {
    const ParseFlags *flags = &job->flags;
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool is_cxx = flags->is_cxx != attempt.swaps_language;
    ADD(arguments, arena_printf(arena, "-x%s%s", is_cxx ? "c++" : "c", job->path ? "" : "-header"));
    ADD(arguments, "-w", "-ferror-limit=0", "-fno-spell-checking", "-ftemplate-depth=1024",
        arena_printf(arena, "-fmacro-prefix-map=%s/=", job->root));
    /* Some of GCC's warnings are errors to Clang. Lifting every one adds a tenth to a parse, so the usual ones go
     * first. */
    ADD(arguments, "-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
        "-Wno-incompatible-pointer-types", "-Wno-return-mismatch", "-Wno-c++11-narrowing", "-Wno-register",
        "-Wno-dynamic-exception-spec", "-Wno-reserved-user-defined-literal");
    if (attempt.lifts_all_warnings)
        ADD(arguments, "-Wno-everything");
    for (uint32_t i = 0; i < flags->system_arguments.count; i++)
        if (!is_dropped(flags->system_arguments.items[i], attempt))
            ADD(arguments, flags->system_arguments.items[i]);
    if (attempt.standard)
        ADD(arguments, attempt.standard);
    for (uint32_t i = 0; i < flags->project_arguments.count && (job->path || job->builds == PROJECT_LAYER); i++)
        ADD(arguments, flags->project_arguments.items[i]);
    for (uint32_t i = 0; i < flags->forced_includes.count && job->path; i++)
        ADD(arguments, "-include", flags->forced_includes.items[i]);
    ADD(arguments, "-idirafter", GCC_HEADERS_FOLDER);
    add_layer_arguments(arguments, job, arena);
    return g_strv_builder_end(arguments);
}

static const char *layer_text(const Job *job, Arena *arena) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < job->headers.count; i++)
        g_string_append_printf(text, "#if __has_include(%s)\n%s\n#endif\n", strchr(job->headers.items[i], ' '),
                               job->headers.items[i]);
    return arena_strdup(arena, text->str);
}

/* ---- Errors ---- */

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

void parse_visit_errors(CXTranslationUnit unit,
                        void (*visit)(CXDiagnostic error, CXFile file, unsigned line, void *data), void *data) {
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
    Parse *parse;
    unsigned count;
} ErrorReading;

/* A missing header explains the errors around it, so it is the one to show. */
static void read_error(CXDiagnostic error, CXFile file, unsigned line, void *data) {
    ErrorReading *reading = data;
    Parse *parse = reading->parse;
    if (reading->count++ && parse->lacks_header)
        return;
    const char *message = parse_take_string(reading->arena, clang_getDiagnosticSpelling(error));
    parse->lacks_header = strstr(message, "' file not found") != NULL;
    if (reading->count > 1 && !parse->lacks_header)
        return;
    parse->trouble = (Trouble){.cause = message};
    if (file) {
        g_autofree char *real = path_resolve("/", parse_take_string(reading->arena, clang_getFileName(file)));
        parse->trouble.path = arena_strdup(reading->arena, path_from_root(reading->job->root, real));
        parse->trouble.line = line;
        clang_getFileLocation(clang_getDiagnosticLocation(error), NULL, NULL, &parse->trouble.column, NULL);
    }
}

static void find_liftable(CXDiagnostic error, G_GNUC_UNUSED CXFile file, G_GNUC_UNUSED unsigned line, void *is_found) {
    CXString option = clang_getDiagnosticOption(error, NULL);
    *(bool *)is_found |= g_str_has_prefix(clang_getCString(option), "-W");
    clang_disposeString(option);
}

static bool has_liftable_error(CXTranslationUnit unit) {
    bool is_found = false;
    parse_visit_errors(unit, find_liftable, &is_found);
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

static const char *advise(const Job *job, const Parse *parse) {
    if (strstr(parse->trouble.cause, "byte order mark"))
        return SAVE_AS_UTF8;
    if (strstr(parse->trouble.cause, "nesting level exceeded"))
        return "nest it less deeply, or exclude the file in " CONFIG_FILE_NAME;
    if (parse->lacks_header && job->is_guessed)
        return "add its folder with -I, after -- or in " CONFIG_FILE_NAME ", or give a compilation database with -p";
    if (parse->lacks_header)
        return "install the library that has it or, if it is generated, build the project first";
    return job->is_guessed
               ? "fix the error, or give the flags that the file needs, after -- or in a compilation database"
               : "fix the error; if only GCC accepts this code, exclude the file in " CONFIG_FILE_NAME;
}

static void read_errors(const Job *job, Arena *arena, Parse *parse) {
    ErrorReading reading = {job, arena, parse, 0};
    parse_visit_errors(parse->unit, read_error, &reading);
    g_autofree char *culprit = parse->trouble.path ? path_absolute(job->root, parse->trouble.path) : NULL;
    if (job->path && is_binary(parse->unit, job->path)) {
        parse->trouble = (Trouble){.cause = NOT_TEXT, .advice = SAVE_AS_UTF8};
    } else if (culprit && is_binary(parse->unit, culprit)) {
        parse->trouble.cause = NOT_TEXT;
        parse->trouble.advice = SAVE_AS_UTF8;
    } else if (reading.count) {
        if (reading.count > 1)
            parse->trouble.cause = arena_printf(arena, "%s (one of %u errors)", parse->trouble.cause, reading.count);
        parse->trouble.advice = advise(job, parse);
    }
}

/* ---- Parsing ---- */

static void add_unsaved(GArray *files, const char *path, const char *text, size_t size) {
    g_array_append_vals(files, &(struct CXUnsavedFile){path, size ? text : "", size}, 1);
}

/* GCC keeps its libraries' headers in a private folder. Searching all of that would bring in its stdatomic.h too, which
 * Clang cannot parse. */
static void add_gcc_headers(GArray *files, Arena *arena) {
    glob_t found;
    if (glob("/usr/lib/gcc/*/*/include/{omp,openacc,quadmath,backtrace*}.h", GLOB_BRACE, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *text = arena_printf(arena, "#include \"%s\"\n", found.gl_pathv[i]);
            add_unsaved(files, arena_printf(arena, GCC_HEADERS_FOLDER "/%s", path_base(found.gl_pathv[i])), text,
                        strlen(text));
        }
    }
    globfree(&found);
}

static Parse try_parse(CXIndex index, const Job *job, Attempt attempt, Arena *arena) {
    g_autoptr(GArray) unsaved = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    for (uint32_t i = 0; i < job->unsaved_count; i++)
        add_unsaved(unsaved, job->unsaved[i].path, job->unsaved[i].bytes, job->unsaved[i].size);
    add_gcc_headers(unsaved, arena);
    const char *path = job->path;
    unsigned options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord;
    if (!path) {
        const char *text = layer_text(job, arena);
        path = job->builds == SYSTEM_LAYER ? VIRTUAL_FOLDER "/system-layer.h" : VIRTUAL_FOLDER "/project-layer.h";
        add_unsaved(unsaved, path, text, strlen(text));
        options |= CXTranslationUnit_ForSerialization;
        /* An incomplete unit leaves the virtual tables of its classes to every unit on top of it, which can double
         * their time. guard_check_templates knows what else a complete one changes. */
        if (!(job->builds == PROJECT_LAYER && job->flags.is_cxx && job->skips_bodies))
            options |= CXTranslationUnit_Incomplete;
        if (job->builds == SYSTEM_LAYER && job->skips_bodies)
            options |= CXTranslationUnit_SkipFunctionBodies;
    }
    g_auto(GStrv) arguments = make_arguments(job, attempt, arena);
    Parse parse = {0};
    enum CXErrorCode code =
        clang_parseTranslationUnit2(index, path, (const char *const *)arguments, (int)g_strv_length(arguments),
                                    (struct CXUnsavedFile *)unsaved->data, unsaved->len, options, &parse.unit);
    if (code == CXError_Success && !attempt.lifts_all_warnings && has_liftable_error(parse.unit)) {
        clang_disposeTranslationUnit(parse.unit);
        attempt.lifts_all_warnings = true;
        return try_parse(index, job, attempt, arena);
    }
    if (code == CXError_Success) {
        read_errors(job, arena, &parse);
        return parse;
    }
    g_autofree char *joined = g_strjoinv(" ", arguments);
    return (Parse){.trouble = {.cause = arena_printf(arena, "Clang cannot parse it with these flags: %s", joined),
                               .advice = "correct the flags, or exclude the file in " CONFIG_FILE_NAME}};
}

/* Keeps the new attempt if it does better. */
static bool retry(CXIndex index, const Job *job, Attempt attempt, Arena *arena, Parse *best) {
    Parse parse = try_parse(index, job, attempt, arena);
    bool is_better = parse.unit && (!best->unit || !parse.trouble.cause);
    clang_disposeTranslationUnit(is_better ? best->unit : parse.unit);
    if (is_better)
        *best = parse;
    return is_better;
}

static void retry_guesses(CXIndex index, const Job *job, Attempt attempt, Arena *arena, Parse *parse) {
    if (job->is_header) {
        Attempt swapped = attempt;
        swapped.swaps_language = true;
        if (retry(index, job, swapped, arena, parse))
            return;
    }
    if (find_argument(job, "-std="))
        return;
    /* GCC's default standard changes with its releases, and a build may rely on an earlier or a later one. */
    const char *const standards[][3] = {{"-std=gnu23", NULL}, {"-std=gnu++23", "-std=gnu++98", NULL}};
    for (const char *const *standard = standards[job->flags.is_cxx]; *standard && parse->trouble.cause; standard++) {
        attempt.standard = *standard;
        retry(index, job, attempt, arena, parse);
    }
}

Parse parse_job(CXIndex index, const Job *job, Arena *arena) {
    Attempt attempt = {0};
    Parse parse = try_parse(index, job, attempt, arena);
    /* Clang gives up without a word on a processor or a standard that it does not know. */
    bool *const concessions[] = {&attempt.drops_machine, &attempt.drops_standard};
    for (size_t i = 0; i < G_N_ELEMENTS(concessions) && !parse.unit; i++) {
        *concessions[i] = true;
        retry(index, job, attempt, arena, &parse);
    }
    if (attempt.drops_standard && parse.unit)
        parse.remark = "Clang does not know its -std flag, so it was parsed in the default standard";

    const char *target = find_argument(job, "--target=");
    if (!job->path || job->layers[SYSTEM_LAYER] || job->layers[PROJECT_LAYER]) {
        parse.lacks_header &= !target;
        return parse;
    }
    if (target && (!parse.unit || parse.lacks_header) &&
        retry(index, job, (Attempt){.drops_target = true}, arena, &parse))
        parse.remark = arena_printf(arena, "Clang lacks support or headers for %s, so it was parsed for this machine",
                                    target + strlen("--target="));
    if (parse.unit && parse.trouble.line && !parse.lacks_header && !job->trusts_errors)
        retry_guesses(index, job, attempt, arena, &parse);
    return parse;
}
