#include "indexer/link.h"

#include "indexer/recent.h"

/* What the current units take from one project layer. */
typedef struct {
    const Entry *layer;
    GHashTable *seen_paths;
    GArray *borrowed;
} LayerUse;

static void layer_use_free(LayerUse *use) {
    g_hash_table_unref(use->seen_paths);
    g_array_unref(use->borrowed);
    g_free(use);
}

static void add_use(GPtrArray *uses, GHashTable *by_id, Store *store, const Manifest *manifest) {
    uint64_t id = manifest->layers[PROJECT_LAYER];
    LayerUse *use = g_hash_table_lookup(by_id, hash_key(id));
    if (!use) {
        use = g_new(LayerUse, 1);
        *use = (LayerUse){store_layer(store, id), g_hash_table_new(g_str_hash, g_str_equal),
                          g_array_new(FALSE, FALSE, sizeof(IrKey))};
        g_hash_table_insert(by_id, hash_key(id), use);
        g_ptr_array_add(uses, use);
    }
    for (uint32_t i = 0; i < manifest->dependency_count; i++)
        if (manifest->dependencies[i].is_seen)
            g_hash_table_add(use->seen_paths, (void *)manifest->dependencies[i].path);
    g_array_append_vals(use->borrowed, manifest->borrowed, manifest->borrowed_count);
}

/* A header of the layer that none of its units includes any more, or that has changed since, must not speak. */
static const IrUnit *current_part(const LayerUse *use, Arena *arena) {
    const Manifest *manifest = use->layer->manifest;
    const IrUnit *whole = use->layer->ir;
    g_autoptr(GHashTable) unseen = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < manifest->dependency_count; i++)
        if (!g_hash_table_contains(use->seen_paths, manifest->dependencies[i].path))
            g_hash_table_add(unseen, (void *)manifest->dependencies[i].path);
    if (!g_hash_table_size(unseen))
        return whole;
    bool *seen_files = ARENA_NEW(arena, bool, whole->file_count);
    for (uint32_t i = 0; i < whole->file_count; i++)
        seen_files[i] = !g_hash_table_contains(unseen, whole->files[i].path);
    g_autoptr(IrIndex) index = ir_index_new(whole);
    return ir_subset(index, &(IrSelection){seen_files, (const IrKey *)use->borrowed->data, use->borrowed->len, true},
                     arena);
}

const IrUnit *const *link_units(Store *store, const GPtrArray *units, Arena *arena, unsigned *count) {
    g_autoptr(GPtrArray) linked = g_ptr_array_new();
    g_autoptr(GPtrArray) uses = g_ptr_array_new_with_free_func((GDestroyNotify)layer_use_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < units->len; i++) {
        const Entry *entry = ((const Unit *)units->pdata[i])->entry;
        if (!entry || !entry->ir)
            continue;
        g_ptr_array_add(linked, (void *)entry->ir);
        if (entry->manifest->layers[PROJECT_LAYER])
            add_use(uses, by_id, store, entry->manifest);
    }
    for (unsigned i = 0; i < uses->len; i++)
        g_ptr_array_add(linked, (void *)current_part(uses->pdata[i], arena));
    *count = linked->len;
    return arena_copy(arena, linked->pdata, linked->len * sizeof(void *));
}

/* ---- The cached result ---- */

static uint64_t hash_linked(const Indexer *indexer, const GPtrArray *units, uint64_t (*hash_ir)(Entry *entry)) {
    uint64_t key = hash_number(indexer->store->tool, config_hash(indexer->project->config));
    for (unsigned i = 0; i < units->len; i++) {
        Entry *entry = ((const Unit *)units->pdata[i])->entry;
        if (!entry)
            continue;
        const Manifest *manifest = entry->manifest;
        key = hash_number(key, hash_ir(entry));
        if (!manifest->layers[PROJECT_LAYER])
            continue;
        key = hash_number(key, hash_ir(store_layer(indexer->store, manifest->layers[PROJECT_LAYER])));
        key = hash_bytes(key, manifest->borrowed, manifest->borrowed_count * sizeof(IrKey));
        for (uint32_t j = 0; j < manifest->dependency_count; j++)
            key = hash_text(key + manifest->dependencies[j].is_seen, manifest->dependencies[j].path);
    }
    return key;
}

static uint64_t hash_exactly(Entry *entry) {
    return entry->manifest->ir_hash;
}

static uint64_t hash_shape(Entry *entry) {
    if (!entry->shape && entry->ir)
        entry->shape = recent_hash_shape(entry->ir);
    return entry->shape;
}

uint64_t link_key(const Indexer *indexer, const GPtrArray *units) {
    return hash_linked(indexer, units, hash_exactly);
}

uint64_t link_shape(const Indexer *indexer, const GPtrArray *units) {
    return hash_linked(indexer, units, hash_shape);
}

typedef struct {
    EngineResult result;
    const char **rule_ids; /* for each finding */
} StoredResult;

/* Every pointer in finding.h and in EngineResult must be listed here. */
// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define LOCATION_LINKS(type, member) TEXT_LINK(type, member.path), TEXT_LINK(type, member.function)
#define END_LINKS(end) LOCATION_LINKS(Finding, end.location), TEXT_LINK(Finding, end.name), TEXT_LINK(Finding, end.type)

static const Layout step_layout = LAYOUT(Step, LOCATION_LINKS(Step, location), TEXT_LINK(Step, message));

static const Layout finding_layout = LAYOUT(Finding,
    DROPPED_LINK(Finding, rule),
    LOCATION_LINKS(Finding, location),
    TEXT_LINK(Finding, message),
    TEXT_LINK(Finding, consequence),
    TEXT_LINK(Finding, remedy),
    END_LINKS(origin),
    END_LINKS(release),
    END_LINKS(earlier),
    ARRAY_LINK(Finding, steps, step_count, step_layout),
    TEXT_LINK(Finding, entry_function),
    LOCATION_LINKS(Finding, repair.at),
    TEXT_LINK(Finding, repair.text));

static const Layout result_layout = LAYOUT(StoredResult,
    ARRAY_LINK(StoredResult, result.findings, result.finding_count, finding_layout),
    ARRAY_LINK(StoredResult, rule_ids, result.finding_count, text_layout));
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

bool link_read_result(Cache *cache, uint64_t key, Arena *arena, EngineResult *result) {
    g_auto(Blob) read = cache_read(cache, key, CACHE_HEAD);
    const StoredResult *stored = image_open(&result_layout, (Blob){arena_copy(arena, read.data, read.size), read.size});
    if (!stored)
        return false;
    *result = stored->result;
    for (uint32_t i = 0; i < result->finding_count; i++)
        result->findings[i].rule = rule_find(stored->rule_ids[i]);
    return true;
}

void link_write_result(Cache *cache, uint64_t key, const EngineResult *result) {
    if (!cache)
        return;
    g_autofree const char **rule_ids = g_new(const char *, result->finding_count);
    for (uint32_t i = 0; i < result->finding_count; i++)
        rule_ids[i] = result->findings[i].rule->id;
    g_auto(Blob) image = image_write(&result_layout, &(StoredResult){*result, rule_ids});
    cache_write(cache, key, image, (Blob){0});
}
