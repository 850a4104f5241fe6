/* A file's stamp is its status-change time, which no tool can set back, with its inode and size. */
#include "lsp/watch.h"

#include <string.h>
#include <sys/stat.h>

/* File times come from a coarser clock than g_get_real_time. */
enum { CLOCK_TICK_MICROSECONDS = 10000 };

typedef struct {
    int64_t change_time, inode, size; /* all 0 for a missing file */
} Stamp;

struct Watch {
    GHashTable *stamps; /* path -> Stamp */
};

Watch *watch_new(void) {
    Watch *watch = g_new(Watch, 1);
    watch->stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return watch;
}

void watch_free(Watch *watch) {
    g_hash_table_unref(watch->stamps);
    g_free(watch);
}

static Stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (Stamp){0};
    int64_t change_time = (status.st_ctim.tv_sec * G_USEC_PER_SEC) + (status.st_ctim.tv_nsec / 1000);
    return (Stamp){change_time, (int64_t)status.st_ino, status.st_size};
}

void watch_add(Watch *watch, const char *path, int64_t read_time) {
    if (watch_has(watch, path))
        return;
    Stamp stamp = stamp_of(path);
    if (stamp.change_time > read_time - CLOCK_TICK_MICROSECONDS)
        stamp.size = -1; /* equals no file's */
    g_hash_table_insert(watch->stamps, g_strdup(path), g_memdup2(&stamp, sizeof stamp));
}

bool watch_has(const Watch *watch, const char *path) {
    return g_hash_table_contains(watch->stamps, path);
}

bool watch_poll(Watch *watch) {
    bool has_changed = false;
    GHashTableIter iterator;
    void *path = NULL;
    void *known = NULL;
    g_hash_table_iter_init(&iterator, watch->stamps);
    while (g_hash_table_iter_next(&iterator, &path, &known)) {
        Stamp stamp = stamp_of(path);
        has_changed |= memcmp(known, &stamp, sizeof stamp) != 0;
        *(Stamp *)known = stamp;
    }
    return has_changed;
}
