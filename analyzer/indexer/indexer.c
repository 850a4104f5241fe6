#include "indexer/indexer.h"

#include "indexer/schedule.h"
#include "support/path.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_TIMEOUT_SECONDS = 60,
    MAX_JOBS = 256,
    /* A layer for more units would hold many headers that each of them lacks, and only one worker could build it. */
    MAX_UNITS_PER_CHUNK = 200,
};

static unsigned choose_timeout(const AnalysisOptions *options) {
    guint64 seconds = options->timeout ? options->timeout : DEFAULT_TIMEOUT_SECONDS;
    const char *setting = g_getenv("ALLOCMATCH_TIMEOUT");
    if (setting && !options->timeout)
        g_ascii_string_to_unsigned(setting, 10, 1, G_MAXINT, &seconds, NULL);
    return (unsigned)seconds;
}

static Cache *open_cache(const AnalysisOptions *options, const char *root) {
    if (options->no_cache)
        return NULL;
    g_autofree char *folder = options->cache_directory ? path_absolute(options->directory, options->cache_directory)
                                                       : g_build_filename(root, CACHE_FOLDER_NAME, NULL);
    return cache_open(folder);
}

Indexer *indexer_new(const AnalysisOptions *options, const Project *project, GError **error) {
    g_autofree char *program = pool_find_program(error);
    if (!program)
        return NULL;
    Indexer *indexer = g_new0(Indexer, 1);
    indexer->options = options;
    indexer->project = project;
    indexer->store = store_new(open_cache(options, project->root), project->root, program);
    indexer->layers = layers_new(indexer->store);
    indexer->jobs = MIN(options->jobs ? options->jobs : g_get_num_processors(), (unsigned)MAX_JOBS);
    indexer->pool = pool_new(program, indexer->jobs, choose_timeout(options));
    indexer->arena = arena_new();
    return indexer;
}

void indexer_free(Indexer *indexer) {
    pool_free(indexer->pool);
    layers_free(indexer->layers);
    store_free(indexer->store);
    arena_free(indexer->arena);
    g_free(indexer);
}

void indexer_start_run(Indexer *indexer, const Overlay *overlays, unsigned overlay_count) {
    arena_reset(indexer->arena);
    store_refresh(indexer->store, overlays, overlay_count);
}

void indexer_end_run(Indexer *indexer) {
    pool_shrink(indexer->pool, indexer->options->for_editor ? 1 : 0);
    layers_end_run(indexer->layers, indexer->options->for_editor);
}

/* ---- Units ---- */

Unit *indexer_new_unit(const SourceFile *source) {
    Unit *unit = g_new0(Unit, 1);
    unit->source = source;
    return unit;
}

void indexer_free_unit(Unit *unit) {
    entry_free(unit->entry);
    g_free(unit);
}

const Trouble *unit_trouble(const Unit *unit) {
    const Trouble *trouble = unit->entry ? &unit->entry->manifest->trouble : &unit->failure;
    return trouble->cause ? trouble : NULL;
}

static unsigned count_one(GHashTable *counts, const void *key) {
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, (void *)key, GUINT_TO_POINTER(count + 1));
    return count;
}

/* Sources are sorted by name, so a chunk holds neighbours, which share the most. */
GPtrArray *indexer_make_units(const Project *project) {
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < project->sources->len; i++)
        count_one(totals, ((const SourceFile *)project->sources->pdata[i])->flags);
    GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)indexer_free_unit);
    for (unsigned i = 0; i < project->sources->len; i++) {
        Unit *unit = indexer_new_unit(project->sources->pdata[i]);
        uint64_t total = GPOINTER_TO_UINT(g_hash_table_lookup(totals, unit->source->flags));
        uint64_t chunks = (total + MAX_UNITS_PER_CHUNK - 1) / MAX_UNITS_PER_CHUNK;
        unit->chunk = (unsigned)(count_one(places, unit->source->flags) * chunks / total);
        g_ptr_array_add(units, unit);
    }
    return units;
}

/* ---- Entries ---- */

uint64_t indexer_unit_key(const Indexer *indexer, const Unit *unit) {
    const SourceFile *source = unit->source;
    uint64_t facts[] = {source->flags->hash, files_hash(indexer->store->files, source->name), source->is_guessed,
                        indexer->options->plain_parse};
    return hash_text(hash_bytes(indexer->store->tool, facts, sizeof facts),
                     path_from_root(indexer->project->root, source->command.path));
}

static Trouble explain_unreadable(const Indexer *indexer, const SourceFile *source) {
    struct stat status;
    if (stat(source->command.path, &status) != 0 || access(source->command.path, R_OK) != 0) {
        bool is_stale = errno == ENOENT && !source->is_guessed;
        return (Trouble){.cause = arena_printf(indexer->arena, "cannot read the file: %s", g_strerror(errno)),
                         .advice = is_stale ? "build the project if the file is generated; if it has been deleted or "
                                              "moved, generate the database again"
                                            : "check its name and permissions"};
    }
    return (Trouble){.cause = S_ISREG(status.st_mode) ? "the file is larger than 1 GB" : "this is not a regular file",
                     .advice = "leave it out, or exclude it in " CONFIG_FILE_NAME};
}

static void keep_if_current(Indexer *indexer, Unit *unit, uint64_t key) {
    if (unit->entry &&
        (unit->entry->key != key || !store_is_current(indexer->store, unit->entry->manifest, unit->source->flags)))
        g_clear_pointer(&unit->entry, entry_free);
}

static void check_unit(Indexer *indexer, Unit *unit) {
    const SourceFile *source = unit->source;
    unit->is_fresh = false;
    unit->failure = (Trouble){.cause = source->refusal, .advice = source->advice};
    if (!files_hash(indexer->store->files, source->name))
        unit->failure = explain_unreadable(indexer, source);
    uint64_t key = indexer_unit_key(indexer, unit);
    keep_if_current(indexer, unit, key);
    if (unit->entry || unit->failure.cause)
        return;
    unit->entry = store_read(indexer->store, key);
    keep_if_current(indexer, unit, key);
    unit->has_parsed |= unit->entry != NULL;
}

void indexer_check(Indexer *indexer, const GPtrArray *units) {
    for (unsigned i = 0; i < units->len; i++)
        check_unit(indexer, units->pdata[i]);
}

void indexer_load(Indexer *indexer, const GPtrArray *units) {
    for (unsigned i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        if (!unit->entry)
            continue;
        uint64_t id = unit->entry->manifest->layers[PROJECT_LAYER];
        if (!store_load_ir(indexer->store, unit->entry) ||
            (id && !store_load_ir(indexer->store, store_layer(indexer->store, id))))
            g_clear_pointer(&unit->entry, entry_free);
    }
}

void indexer_parse(Indexer *indexer, const GPtrArray *units) {
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (unsigned i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        if (!unit->entry && !unit->failure.cause)
            g_ptr_array_add(missing, unit);
    }
    if (missing->len)
        schedule_parse(indexer, missing);
}
