/* The cache on disk: a flat folder of files that are named by 64-bit keys. It never reports a failure: what cannot be
 * read whole and intact is a miss, and what cannot be written is left out. Files appear atomically, so runs may share
 * a cache, and caches may be copied into one. A NULL cache holds nothing. */
#pragma once

#include "support/image.h"

#include <stdint.h>

#define CACHE_FOLDER_NAME ".allocmatch-cache"

/* An entry has two sections, which are read and checked separately. */
typedef enum { CACHE_HEAD, CACHE_BODY, CACHE_SECTION_COUNT } CacheSection;

typedef struct Cache Cache;

/* The folder is made by the first write. */
Cache *cache_open(const char *folder);
/* If anything was written, deletes the oldest files that were not used since cache_open, down to the size limit. */
void cache_close(Cache *cache);

Blob cache_read(Cache *cache, uint64_t key, CacheSection section);
void cache_write(Cache *cache, uint64_t key, Blob head, Blob body);
/* Why the latest write failed, or NULL if none has. */
const char *cache_write_failure(const Cache *cache);

/* Precompiled headers are files of their own, since Clang maps them. The write returns the checksum that the read
 * needs; the read returns a descriptor, or -1. */
uint64_t cache_write_file(Cache *cache, uint64_t key, int descriptor);
int cache_read_file(Cache *cache, uint64_t key, uint64_t checksum);

/* One section of the entry in an open file. */
Blob cache_read_entry(int descriptor, uint64_t key, CacheSection section);
