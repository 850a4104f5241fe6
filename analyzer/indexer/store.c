#include "indexer/store.h"

#include "ir/format.h"

#include <glob.h>
#include <sys/stat.h>

static uint64_t hash_program(uint64_t seed, const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file ? hash_bytes(seed, g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) : seed;
}

static uint64_t hash_tool(const char *worker_program) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    uint64_t hash = hash_program(hash_program(0, "/proc/self/exe"), worker_program);
    struct stat status;
    hash = hash_number(hash, stat(ALLOCMATCH_LIBCLANG, &status) == 0 ? (uint64_t)status.st_size : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        hash = hash_text(hash + 1, g_getenv(variables[i]));
    /* Clang takes the C++ library of the newest GCC, so installing one changes what every include means. */
    glob_t compilers;
    if (glob("/usr/lib/gcc*/*/[0-9]*", 0, NULL, &compilers) == 0)
        for (size_t i = 0; i < compilers.gl_pathc; i++)
            hash = hash_text(hash, compilers.gl_pathv[i]);
    globfree(&compilers);
    return hash;
}

void entry_free(Entry *entry) {
    if (!entry)
        return;
    blob_clear(&entry->head);
    blob_clear(&entry->body);
    g_free(entry);
}

Store *store_new(Cache *cache, const char *root, const char *worker_program) {
    Store *store = g_new(Store, 1);
    *store = (Store){.cache = cache,
                     .files = files_new(root),
                     .tool = cache ? hash_tool(worker_program) : 0,
                     .layers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)entry_free),
                     .fits = g_hash_table_new(NULL, NULL)};
    return store;
}

void store_free(Store *store) {
    cache_close(store->cache);
    files_free(store->files);
    g_hash_table_unref(store->layers);
    g_hash_table_unref(store->fits);
    g_free(store);
}

static gboolean is_unused(void *id, void *entry, void *store) {
    (void)id;
    return ((Entry *)entry)->run != ((Store *)store)->run;
}

void store_refresh(Store *store, const Overlay *overlays, unsigned overlay_count) {
    g_hash_table_foreach_remove(store->layers, is_unused, store);
    g_hash_table_remove_all(store->fits);
    store->run++;
    files_refresh(store->files, overlays, overlay_count);
}

static Entry *open_entry(uint64_t key, Blob head, Blob body) {
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){key, head, body, image_open(&manifest_layout, head), image_open(&ir_unit_layout, body), 0, 0};
    if (!entry->manifest)
        g_clear_pointer(&entry, entry_free);
    return entry;
}

Entry *store_read(Store *store, uint64_t key) {
    return open_entry(key, cache_read(store->cache, key, CACHE_HEAD), (Blob){0});
}

bool store_shows_edits(Store *store, const Manifest *manifest) {
    for (uint32_t i = 0; i < manifest->dependency_count; i++)
        if (files_is_edited(store->files, manifest->dependencies[i].path))
            return true;
    return false;
}

static void answer_lookups(Store *store, const ParseFlags *flags, Manifest *manifest) {
    for (uint32_t i = 0; i < manifest->lookup_count; i++)
        manifest->lookups[i].answer = files_lookup(store->files, flags, &manifest->lookups[i]);
}

Entry *store_write(Store *store, uint64_t key, const ParseFlags *flags, Manifest *manifest, Blob ir) {
    answer_lookups(store, flags, manifest);
    Blob head = image_write(&manifest_layout, manifest);
    if (!store_shows_edits(store, manifest))
        cache_write(store->cache, key, head, ir);
    return open_entry(key, head, ir);
}

static Entry *keep_layer(Store *store, Entry *entry) {
    if (entry) {
        entry->run = store->run;
        g_hash_table_insert(store->layers, hash_key(entry->key), entry);
    }
    return entry;
}

Entry *store_layer(Store *store, uint64_t id) {
    Entry *entry = g_hash_table_lookup(store->layers, hash_key(id));
    if (!entry)
        return keep_layer(store, store_read(store, id));
    entry->run = store->run;
    return entry;
}

Entry *store_write_layer(Store *store, const ParseFlags *flags, Manifest *manifest, Blob ir) {
    uint64_t id = hash_number(store->tool + manifest->has_library_bodies, manifest->flags_hash);
    id = hash_number(id, manifest->layers[SYSTEM_LAYER]);
    for (uint32_t i = 0; i < manifest->dependency_count; i++)
        id = hash_text(id ^ manifest->dependencies[i].hash, manifest->dependencies[i].path);
    return keep_layer(store, store_write(store, id, flags, manifest, ir));
}

static bool are_inputs_unchanged(Store *store, const Manifest *manifest, const ParseFlags *flags) {
    for (uint32_t i = 0; i < manifest->dependency_count; i++)
        if (files_hash(store->files, manifest->dependencies[i].path) != manifest->dependencies[i].hash)
            return false;
    for (uint32_t i = 0; i < manifest->lookup_count; i++)
        if (files_lookup(store->files, flags, &manifest->lookups[i]) != manifest->lookups[i].answer)
            return false;
    return true;
}

typedef struct {
    const Manifest *layer;
    bool is_hidden;
} Shadowing;

/* A flag may name a system folder, and so find the layer's own file. */
static bool find_shadow(const char *name, uint64_t hash, bool is_usual, void *data) {
    (void)name;
    Shadowing *shadowing = data;
    shadowing->is_hidden = !is_usual;
    for (uint32_t i = 0; i < shadowing->layer->dependency_count && shadowing->is_hidden; i++)
        shadowing->is_hidden = shadowing->layer->dependencies[i].hash != hash;
    return !is_usual && !shadowing->is_hidden;
}

static bool check_system_layer(Store *store, uint64_t id, const ParseFlags *flags) {
    const Entry *entry = store_layer(store, id);
    if (!entry)
        return false;
    if (!flags)
        return are_inputs_unchanged(store, entry->manifest, NULL);
    Shadowing shadowing = {entry->manifest, false};
    for (uint32_t i = 0; i < entry->manifest->lookup_count && !shadowing.is_hidden; i++)
        files_visit_candidates(store->files, flags, &entry->manifest->lookups[i], find_shadow, &shadowing);
    return !shadowing.is_hidden && store_system_layer_fits(store, id, NULL);
}

bool store_system_layer_fits(Store *store, uint64_t id, const ParseFlags *flags) {
    void *key = hash_key(hash_number(id, flags ? flags->hash : 0));
    void *fits;
    if (!g_hash_table_lookup_extended(store->fits, key, NULL, &fits)) {
        fits = GINT_TO_POINTER(check_system_layer(store, id, flags));
        g_hash_table_insert(store->fits, key, fits);
    }
    return fits != NULL;
}

/* The project layer may have changed in headers that this unit does not depend on; linking leaves those out. */
bool store_is_current(Store *store, const Manifest *manifest, const ParseFlags *flags) {
    const uint64_t *layers = manifest->layers;
    return are_inputs_unchanged(store, manifest, flags) &&
           (!layers[SYSTEM_LAYER] || store_system_layer_fits(store, layers[SYSTEM_LAYER], flags)) &&
           (!layers[PROJECT_LAYER] || store_layer(store, layers[PROJECT_LAYER]));
}

bool store_load_ir(Store *store, Entry *entry) {
    if (entry->ir || !entry->manifest->ir_hash)
        return true;
    blob_clear(&entry->body);
    entry->body = cache_read(store->cache, entry->key, CACHE_BODY);
    /* Another run may have replaced the file since its manifest was read. */
    if (content_hash(entry->body.data, entry->body.size) == entry->manifest->ir_hash)
        entry->ir = image_open(&ir_unit_layout, entry->body);
    return entry->ir != NULL;
}
