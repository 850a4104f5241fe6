#include "frontend/invocation.h"

#include "support/path.h"

#include <glob.h>

/* Clang gets these folders' files from memory, and no real folder can have their names. */
#define VIRTUAL_FOLDER "/dev/null"
#define GCC_HEADERS_FOLDER VIRTUAL_FOLDER "/gcc"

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

char **invocation_arguments(const Job *job, Attempt attempt, Arena *arena) {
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

CXTranslationUnit invocation_run(CXIndex index, const Job *job, Attempt attempt, Arena *arena) {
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
    g_auto(GStrv) arguments = invocation_arguments(job, attempt, arena);
    CXTranslationUnit unit = NULL;
    clang_parseTranslationUnit2(index, path, (const char *const *)arguments, (int)g_strv_length(arguments),
                                (struct CXUnsavedFile *)unsaved->data, unsaved->len, options, &unit);
    return unit;
}
