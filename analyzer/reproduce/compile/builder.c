/* Chooses, compiles and links the units of a program. */
#include "reproduce/compile/builder.h"

#include "reproduce/compile/unit.h"
#include "reproduce/names.h"
#include "reproduce/process.h"

#include <string.h>

enum { LINK_SECONDS = 600, MOST_UNITS_FOR_FALLBACK = 200 };

/* A program in the making. */
typedef struct {
    Builder *builder;
    GPtrArray *units;  /* in link order */
    GHashTable *taken; /* the commands that are in it, or must stay out */
    bool is_driver;
} Selection;

static void select_command(Selection *selection, const CompileCommand *command) {
    Builder *builder = selection->builder;
    if (!g_hash_table_add(selection->taken, (void *)command))
        return;
    Unit *unit = g_hash_table_lookup(builder->units, command);
    if (!unit) {
        unit = g_new0(Unit, 1);
        unit->command = command;
        unit->compiler = compiler_for(command, builder->wants_clang);
        unit->stem = workshop_file(builder->workshop, "unit", "");
        g_hash_table_insert(builder->units, (void *)command, unit);
    }
    g_ptr_array_add(selection->units, unit);
}

/* ---- Compiling ---- */

typedef struct {
    const Builder *builder;
    GAsyncQueue *finished;
} Batch;

static void compile_in_pool(void *unit, void *data) {
    const Batch *batch = data;
    unit_compile(unit, batch->builder->plan, batch->builder->workshop);
    g_async_queue_push(batch->finished, unit);
}

static void compile_selected(const Selection *selection) {
    const Builder *builder = selection->builder;
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Batch batch = {builder, finished};
    GThreadPool *pool = g_thread_pool_new(compile_in_pool, &batch, (int)builder->jobs, false, NULL);
    unsigned total = 0;
    for (unsigned i = 0; i < selection->units->len; i++) {
        Unit *unit = selection->units->pdata[i];
        if (unit->is_attempted)
            continue;
        unit->is_attempted = true;
        g_thread_pool_push(pool, unit, NULL);
        total++;
    }
    for (unsigned done = 1; done <= total; done++) {
        const Unit *unit = g_async_queue_pop(finished);
        if (builder->progress)
            builder->progress(done, total, unit->command->path, builder->progress_data);
    }
    g_thread_pool_free(pool, false, true);
}

/* ---- Choosing ---- */

static void read_symbols(const Builder *builder, const Unit *unit, GHashTable *defined, GPtrArray *undefined) {
    const ElfReader *elf = builder->workshop->elf;
    ElfFile *file = unit->object ? elf->open(unit->object) : NULL;
    const GArray *symbols = file ? elf->symbols(file) : NULL;
    for (unsigned i = 0; symbols && i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        if (symbol->is_global && symbol->is_defined)
            g_hash_table_add(defined, g_strdup(symbol->name));
        else if (symbol->is_global)
            g_ptr_array_add(undefined, g_strdup(symbol->name));
    }
    elf->close(file);
}

static void select_providers(Selection *selection, const char *symbol) {
    const Builder *builder = selection->builder;
    g_autofree char *name = plain_symbol_name(builder->workshop->elf, symbol);
    const GPtrArray *providers = g_hash_table_lookup(builder->catalog->providers, name);
    for (unsigned i = 0; providers && i < providers->len; i++)
        select_command(selection, providers->pdata[i]);
}

static void close_over_symbols(Selection *selection) {
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned read = 0; read < selection->units->len;) {
        compile_selected(selection);
        g_autoptr(GPtrArray) undefined = g_ptr_array_new_with_free_func(g_free);
        for (; read < selection->units->len; read++)
            read_symbols(selection->builder, selection->units->pdata[read], defined, undefined);
        for (unsigned i = 0; i < undefined->len; i++)
            if (!g_hash_table_contains(defined, undefined->pdata[i]))
                select_providers(selection, undefined->pdata[i]);
    }
}

/* For symbols that the IR does not name, such as a table of constants. */
static bool select_the_rest(Selection *selection) {
    const AnalysisResult *result = selection->builder->catalog->result;
    unsigned before = selection->units->len;
    for (unsigned i = 0; result->command_count <= MOST_UNITS_FOR_FALLBACK && i < result->command_count; i++)
        select_command(selection, catalog_command(selection->builder->catalog, NULL, result->commands[i].path));
    compile_selected(selection);
    return selection->units->len > before;
}

/* ---- Linking ---- */

static void add_linker(GStrvBuilder *arguments, const Selection *selection) {
    const Unit *leader = selection->units->pdata[0];
    for (unsigned i = 0; !leader->command->is_cxx && i < selection->units->len; i++) {
        const Unit *unit = selection->units->pdata[i];
        leader = unit->object && unit->command->is_cxx ? unit : leader;
    }
    bool is_cxx = leader->command->is_cxx;
    const char *compiler = leader->compiler;
    /* gcc and clang compile C++, but do not link its library. */
    if (is_cxx && !strstr(compiler, "++"))
        compiler = compiler_for(&(CompileCommand){.is_cxx = true}, strstr(compiler, "clang"));
    g_strv_builder_add(arguments, compiler ? compiler : leader->compiler);
    for (const char *const *flag = leader->command->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-stdlib=") || g_str_has_prefix(*flag, "-fopenmp") ||
            g_str_has_prefix(*flag, "--sysroot="))
            g_strv_builder_add(arguments, *flag);
    /* The runtime's parts are wanted whether or not the program's own objects name them. */
    g_strv_builder_add(arguments, "-Wl,-u,malloc,-u,am_observe_release");
    if (is_cxx)
        g_strv_builder_add(arguments, "-Wl,-u,am_find_replaced_operators,-u,__cxa_demangle");
}

/* NULL, or what went wrong. */
static const char *link_selected(const Selection *selection, const char *path, unsigned strict_count,
                                 bool allows_gaps) {
    Workshop *workshop = selection->builder->workshop;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_linker(builder, selection);
    /* Unused code goes, and with it the need for libraries that only it calls. The seeds' definitions win a clash. */
    g_strv_builder_add_many(builder, "-no-pie", "-pthread", "-Wl,--gc-sections,--allow-multiple-definition", "-o", path,
                            NULL);
    if (allows_gaps)
        g_strv_builder_add(builder, "-Wl,--unresolved-symbols=ignore-all");
    const char *missing = NULL;
    for (unsigned i = 0; i < selection->units->len; i++) {
        const Unit *unit = selection->units->pdata[i];
        if (unit->object)
            g_strv_builder_add(builder, unit->object);
        else if (!missing && i < strict_count)
            missing = unit->failure;
    }
    if (selection->is_driver)
        g_strv_builder_add_many(builder, "-Wl,-u,am_fence", workshop_runtime_file(workshop, "liballocmatch-fence.a"),
                                NULL);
    g_strv_builder_add_many(builder, workshop_runtime_file(workshop, "liballocmatch-probes.a"),
                            workshop_runtime_file(workshop, "liballocmatch-runtime.a"), NULL);
    g_strv_builder_addv(builder, (const char **)selection->builder->link_flags);
    g_strv_builder_add(builder, "-lm");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    const char *errors = workshop_file(workshop, "link", ".errors");
    g_autofree char *failure =
        process_run(&(Job){.arguments = (const char *const *)arguments, .seconds = LINK_SECONDS, .errors = errors});
    if (!failure || missing)
        return failure ? arena_strdup(workshop->arena, missing) : NULL;
    g_autofree char *complaints = process_complaints(errors);
    return arena_printf(workshop->arena, "the linker %s; name any missing library with --link-arg%s", failure,
                        complaints);
}

static void gather_coverage(const Selection *selection, GHashTable *covered) {
    for (unsigned i = 0; i < selection->units->len; i++) {
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, ((const Unit *)selection->units->pdata[i])->covered);
        for (void *index = NULL; g_hash_table_iter_next(&iterator, &index, NULL);)
            g_hash_table_add(covered, index);
    }
}

static void exclude(Selection *selection, const GPtrArray *commands) {
    for (unsigned i = 0; commands && i < commands->len; i++)
        g_hash_table_add(selection->taken, commands->pdata[i]);
}

Program builder_build(Builder *builder, const GPtrArray *seeds, const GPtrArray *included) {
    if (!builder->units)
        builder->units = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)unit_free);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    Selection selection = {builder, units, taken, included != NULL};
    Program program = {.covered = g_hash_table_new(NULL, NULL)};
    exclude(&selection, included);
    select_command(&selection, seeds->pdata[0]);
    /* A unit with another main may still hold what this program needs, unless it has its own. */
    if (!included)
        exclude(&selection, builder->catalog->mains);
    for (unsigned i = 1; i < seeds->len; i++)
        select_command(&selection, seeds->pdata[i]);
    close_over_symbols(&selection);
    gather_coverage(&selection, program.covered);

    const Unit *first = units->pdata[0];
    if (!first->object) {
        program.failure = arena_strdup(builder->workshop->arena, first->failure);
        return program;
    }
    const char *path = workshop_file(builder->workshop, "program", "");
    unsigned needed = units->len;
    program.failure = link_selected(&selection, path, needed, false);
    exclude(&selection, builder->catalog->mains);
    if (program.failure && select_the_rest(&selection) && !link_selected(&selection, path, needed, false)) {
        program.failure = NULL;
        gather_coverage(&selection, program.covered);
    }
    /* The flagged code may run before anything calls a missing library. */
    g_ptr_array_set_size(units, (int)needed);
    if (!program.failure || !link_selected(&selection, path, needed, true))
        program.path = path;
    return program;
}

void builder_clear(Builder *builder) {
    g_clear_pointer(&builder->units, g_hash_table_unref);
}

void program_clear(Program *program) {
    g_clear_pointer(&program->covered, g_hash_table_unref);
}
