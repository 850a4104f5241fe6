/* What parsing has produced, in memory and in the cache, and whether it still holds. Validity rests on contents alone:
 * the text of each file that was read, and the answer to each search for a header. */
#pragma once

#include "indexer/cache.h"
#include "indexer/files.h"
#include "ir/subset.h"

/* A unit's result, or a layer's. */
typedef struct {
    uint64_t key;
    Blob head, body;
    const Manifest *manifest;
    const IrUnit *ir; /* NULL until it is loaded, and if the manifest has no ir_hash */
    uint64_t shape;   /* 0 until link_shape asks for it */
    unsigned run;     /* a layer's: the latest that used it */
} Entry;

typedef struct {
    Cache *cache;
    Files *files;
    uint64_t tool;      /* changes with the program, libclang and the environment's include paths */
    GHashTable *layers; /* id -> Entry */
    GHashTable *fits;   /* this run's answers from store_system_layer_fits */
    unsigned run;
} Store;

/* Takes the cache, which may be NULL. */
Store *store_new(Cache *cache, const char *root, const char *worker_program);
void store_free(Store *store);
/* Starts a run, and forgets the layers that the one before did not use. */
void store_refresh(Store *store, const Overlay *overlays, unsigned overlay_count);

/* From the cache, whether it still holds or not. */
Entry *store_read(Store *store, uint64_t key);
/* Fills in the lookups' answers, takes `ir`, and writes the entry to the cache unless it shows unsaved text. `flags` is
 * NULL for a system layer. */
Entry *store_write(Store *store, uint64_t key, const ParseFlags *flags, Manifest *manifest, Blob ir);
void entry_free(Entry *entry);

/* The store owns the entries of layers. */
Entry *store_layer(Store *store, uint64_t id);
/* As store_write; the key is derived from the contents, and is the layer's id. */
Entry *store_write_layer(Store *store, const ParseFlags *flags, Manifest *manifest, Blob ir);

bool store_is_current(Store *store, const Manifest *manifest, const ParseFlags *flags);
/* Whether a system layer is current, and none of its headers is hidden by one in the folders of `flags`. */
bool store_system_layer_fits(Store *store, uint64_t id, const ParseFlags *flags);
bool store_shows_edits(Store *store, const Manifest *manifest);

/* False if the cache has lost it. */
bool store_load_ir(Store *store, Entry *entry);
