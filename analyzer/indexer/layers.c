#include "indexer/layers.h"

#include <unistd.h>

enum { MAX_KEPT_LAYERS = 8 };

static const Layout record_layout = LAYOUT(LayerRecord, WORDS_LINK(LayerRecord, requested));

struct Layers {
    Store *store;
    GQueue held; /* the latest to be used first */
};

Layers *layers_new(Store *store) {
    Layers *layers = g_new0(Layers, 1);
    layers->store = store;
    return layers;
}

static void layer_free(Layer *layer) {
    if (layer->data.descriptor >= 0)
        close(layer->data.descriptor);
    blob_clear(&layer->data.summary);
    blob_clear(&layer->data.ir);
    g_free((void *)layer->record);
    g_free(layer);
}

void layers_free(Layers *layers) {
    g_queue_clear_full(&layers->held, (GDestroyNotify)layer_free);
    g_free(layers);
}

void layers_release(Layers *layers, const Layer *layer) {
    if (layer && g_queue_remove(&layers->held, layer))
        layer_free((Layer *)layer);
}

static Layer *take_held(Layers *layers, uint64_t slot) {
    for (GList *link = layers->held.head; link; link = link->next) {
        Layer *layer = link->data;
        if (layer->slot == slot) {
            g_queue_delete_link(&layers->held, link);
            return layer;
        }
    }
    return NULL;
}

static Layer *new_layer(uint64_t slot, Blob record) {
    if (!image_open(&record_layout, record)) {
        blob_clear(&record);
        return NULL;
    }
    Layer *layer = g_new0(Layer, 1);
    layer->slot = slot;
    layer->record = (const LayerRecord *)record.data;
    layer->data = (LayerData){.id = layer->record->id, .descriptor = -1};
    return layer;
}

/* The slot's entry may have been replaced since its record was read, so the checksum covers the summary too. */
static uint64_t hash_summary(const Layer *layer) {
    return hash_bytes(0, layer->data.summary.data, layer->data.summary.size);
}

static bool load_contents(Layers *layers, Layer *layer, Entry *entry) {
    LayerData *data = &layer->data;
    if (data->descriptor >= 0)
        return true;
    data->summary = cache_read(layers->store->cache, layer->slot, CACHE_BODY);
    data->ir = cache_read(layers->store->cache, data->id, CACHE_BODY);
    data->descriptor =
        cache_read_file(layers->store->cache, layer->slot, layer->record->checksum ^ hash_summary(layer));
    return data->descriptor >= 0 && (data->ir.size || !entry->manifest->ir_hash) && store_load_ir(layers->store, entry);
}

const Layer *layers_find(Layers *layers, uint64_t slot, const ParseFlags *flags, uint64_t base) {
    Layer *layer = take_held(layers, slot);
    if (!layer)
        layer = new_layer(slot, cache_read(layers->store->cache, slot, CACHE_HEAD));
    if (!layer)
        return NULL;
    Entry *entry = store_layer(layers->store, layer->data.id);
    if (!entry || entry->manifest->layers[SYSTEM_LAYER] != base ||
        !store_is_current(layers->store, entry->manifest, flags) || !load_contents(layers, layer, entry)) {
        layer_free(layer);
        return NULL;
    }
    g_queue_push_head(&layers->held, layer);
    return layer;
}

const Layer *layers_add(Layers *layers, uint64_t slot, const ParseFlags *flags, Words requested, Outcome *outcome) {
    Layer *old = take_held(layers, slot);
    g_clear_pointer(&old, layer_free);
    Layer built = {.data = {.descriptor = outcome->layer_descriptor,
                            .summary = message_take(&outcome->message, PART_SUMMARY),
                            .ir = message_take(&outcome->message, PART_IR)}};
    outcome->layer_descriptor = -1;
    Blob ir = {g_memdup2(built.data.ir.data, built.data.ir.size), built.data.ir.size};
    const Entry *entry = store_write_layer(layers->store, flags, outcome->reply->manifest, ir);
    built.data.id = entry->key;

    Cache *cache = store_shows_edits(layers->store, entry->manifest) ? NULL : layers->store->cache;
    uint64_t checksum = cache_write_file(cache, slot, built.data.descriptor) ^ hash_summary(&built);
    Blob record = image_write(&record_layout, &(LayerRecord){entry->key, checksum, requested});
    cache_write(cache, slot, record, built.data.summary);
    Layer *layer = new_layer(slot, record);
    layer->data = built.data;
    g_queue_push_head(&layers->held, layer);
    return layer;
}

void layers_end_run(Layers *layers, bool keeps_some) {
    while (layers->held.length > (keeps_some ? MAX_KEPT_LAYERS : 0))
        layer_free(g_queue_pop_tail(&layers->held));
    for (GList *link = layers->held.head; link; link = link->next)
        store_layer(layers->store, ((Layer *)link->data)->data.id); /* marks its entry as used */
}

unsigned layer_count_missing(const Layer *layer, const GPtrArray *headers) {
    g_autoptr(GHashTable) requested = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < layer->record->requested.count; i++)
        g_hash_table_add(requested, (void *)layer->record->requested.items[i]);
    unsigned missing = 0;
    for (unsigned i = 0; i < headers->len; i++)
        missing += !g_hash_table_contains(requested, headers->pdata[i]);
    return missing;
}
