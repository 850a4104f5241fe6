#include "indexer/cache.h"

#include "support/hash.h"
#include "support/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_SPARE_MEGABYTES = 256, KEY_DIGITS = 16 };

#define ENTRY_SUFFIX ".entry"
#define FILE_SUFFIX ".pch"

struct Cache {
    char *folder;
    GHashTable *used; /* keys */
    bool is_prepared;
    GError *failure;
};

/* Starts an entry's file. The sections follow in order, and their checksums are seeded with the key. */
typedef struct {
    uint64_t sizes[CACHE_SECTION_COUNT], checksums[CACHE_SECTION_COUNT];
} EntryHeader;

Cache *cache_open(const char *folder) {
    Cache *cache = g_new0(Cache, 1);
    cache->folder = g_strdup(folder);
    cache->used = g_hash_table_new(NULL, NULL);
    return cache;
}

static char *use_path(Cache *cache, uint64_t key, const char *suffix) {
    g_hash_table_add(cache->used, hash_key(key));
    return g_strdup_printf("%s/%016" PRIx64 "%s", cache->folder, key, suffix);
}

static int open_for_reading(Cache *cache, uint64_t key, const char *suffix) {
    if (!cache)
        return -1;
    g_autofree char *path = use_path(cache, key, suffix);
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

Blob cache_read_entry(int descriptor, uint64_t key, CacheSection section) {
    EntryHeader header;
    struct stat status;
    if (fstat(descriptor, &status) != 0 || pread(descriptor, &header, sizeof header, 0) != sizeof header ||
        !header.sizes[section] || MAX(header.sizes[CACHE_HEAD], header.sizes[CACHE_BODY]) > (uint64_t)status.st_size)
        return (Blob){0};
    Blob blob = {g_malloc(header.sizes[section]), header.sizes[section]};
    off_t offset = (off_t)(sizeof header + (section == CACHE_BODY ? header.sizes[CACHE_HEAD] : 0));
    if (pread(descriptor, blob.data, blob.size, offset) != (ssize_t)blob.size ||
        hash_bytes(key, blob.data, blob.size) != header.checksums[section])
        blob_clear(&blob);
    return blob;
}

Blob cache_read(Cache *cache, uint64_t key, CacheSection section) {
    int descriptor = open_for_reading(cache, key, ENTRY_SUFFIX);
    if (descriptor < 0)
        return (Blob){0};
    Blob blob = cache_read_entry(descriptor, key, section);
    close(descriptor);
    return blob;
}

/* Signals wait, so that Ctrl-C leaves no temporary file. Removing the old file spares the fsync that replacing it would
 * take: after a power cut, checksums catch the damage. */
static void write_atomically(Cache *cache, const char *path, const char *bytes, size_t size) {
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    unlink(path);
    GError *error = NULL;
    if (!g_file_set_contents_full(path, bytes, (gssize)size,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, &error)) {
        g_clear_error(&cache->failure);
        cache->failure = error;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* Only a folder that is the cache's alone is hidden from git and from backups. */
static void prepare_folder(Cache *cache) {
    static const char *const markers[][2] = {
        {".gitignore", "*\n"},
        {"CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n"},
    };
    if (cache->is_prepared)
        return;
    cache->is_prepared = true;
    g_mkdir_with_parents(cache->folder, 0777);
    g_autoptr(GDir) directory = g_dir_open(cache->folder, 0, NULL);
    if (!directory || (strcmp(path_base(cache->folder), CACHE_FOLDER_NAME) != 0 && g_dir_read_name(directory)))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        g_autofree char *path = g_build_filename(cache->folder, markers[i][0], NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            write_atomically(cache, path, markers[i][1], strlen(markers[i][1]));
    }
}

void cache_write(Cache *cache, uint64_t key, Blob head, Blob body) {
    if (!cache)
        return;
    prepare_folder(cache);
    EntryHeader header = {{head.size, body.size},
                          {hash_bytes(key, head.data, head.size), hash_bytes(key, body.data, body.size)}};
    g_autoptr(GString) bytes = g_string_sized_new(sizeof header + head.size + body.size);
    g_string_append_len(bytes, (const char *)&header, sizeof header);
    g_string_append_len(bytes, head.data, (gssize)head.size);
    g_string_append_len(bytes, body.data, (gssize)body.size);
    g_autofree char *path = use_path(cache, key, ENTRY_SUFFIX);
    write_atomically(cache, path, bytes->str, bytes->len);
}

const char *cache_write_failure(const Cache *cache) {
    return cache && cache->failure ? cache->failure->message : NULL;
}

static uint64_t checksum_of(GMappedFile *file) {
    return hash_bytes(0, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

uint64_t cache_write_file(Cache *cache, uint64_t key, int descriptor) {
    g_autoptr(GMappedFile) file = cache ? g_mapped_file_new_from_fd(descriptor, FALSE, NULL) : NULL;
    if (!file)
        return 0;
    prepare_folder(cache);
    g_autofree char *path = use_path(cache, key, FILE_SUFFIX);
    write_atomically(cache, path, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return checksum_of(file);
}

int cache_read_file(Cache *cache, uint64_t key, uint64_t checksum) {
    int descriptor = open_for_reading(cache, key, FILE_SUFFIX);
    if (descriptor < 0)
        return -1;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, NULL);
    if (file && checksum_of(file) == checksum)
        return descriptor;
    close(descriptor);
    return -1;
}

/* ---- The size limit ---- */

typedef struct {
    char *path;
    time_t time;
    uint64_t size;
} SpareFile;

static int newest_first(const void *left, const void *right) {
    time_t left_time = ((const SpareFile *)left)->time;
    time_t right_time = ((const SpareFile *)right)->time;
    return (left_time < right_time) - (left_time > right_time);
}

/* The temporary file of a killed run has a further suffix, and counts too. */
static bool is_spare(const Cache *cache, const char *name) {
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS)
        return false;
    const char *suffix = name + KEY_DIGITS;
    if (strcmp(suffix, ENTRY_SUFFIX) == 0 || strcmp(suffix, FILE_SUFFIX) == 0)
        return !g_hash_table_contains(cache->used, hash_key(g_ascii_strtoull(name, NULL, 16)));
    return g_str_has_prefix(suffix, ENTRY_SUFFIX ".") || g_str_has_prefix(suffix, FILE_SUFFIX ".");
}

static void trim(const Cache *cache) {
    guint64 megabytes = DEFAULT_SPARE_MEGABYTES;
    const char *setting = g_getenv("ALLOCMATCH_CACHE_SIZE");
    if (setting)
        g_ascii_string_to_unsigned(setting, 10, 0, G_MAXUINT32, &megabytes, NULL);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(SpareFile));
    g_autoptr(GDir) directory = g_dir_open(cache->folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = is_spare(cache, name) ? g_build_filename(cache->folder, name, NULL) : NULL;
        struct stat status;
        if (!path || lstat(path, &status) != 0)
            continue;
        SpareFile file = {g_steal_pointer(&path), MAX(status.st_atime, status.st_mtime), (uint64_t)status.st_size};
        g_array_append_val(files, file);
    }
    g_array_sort(files, newest_first);
    uint64_t total = 0;
    for (unsigned i = 0; i < files->len; i++) {
        SpareFile *file = &g_array_index(files, SpareFile, i);
        total += file->size;
        if (total > megabytes << 20)
            unlink(file->path);
        g_free(file->path);
    }
}

void cache_close(Cache *cache) {
    if (!cache)
        return;
    if (cache->is_prepared)
        trim(cache);
    g_clear_error(&cache->failure);
    g_hash_table_unref(cache->used);
    g_free(cache->folder);
    g_free(cache);
}
