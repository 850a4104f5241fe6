#include "indexer/files.h"

#include "support/path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_FILE_BYTES = 1 << 30,
    /* A file this old cannot change again within the tick of its time stamps, on any file system. */
    SETTLED_SECONDS = 3,
};

typedef struct {
    uint64_t hash;      /* of the text on disk */
    uint64_t signature; /* of its inode, if a later run of this process may trust that; else 0 */
    const Overlay *edit;
    uint64_t edit_hash;
    unsigned run;
} FileState;

struct Files {
    char *root;
    unsigned run;
    GHashTable *states;   /* hash of the name -> FileState */
    GHashTable *listings; /* this run's: a hash of each folder that was listed, and of each name in it */
    GHashTable *answers;  /* this run's, from files_lookup */
    GArray *edited;       /* of UnsavedFile */
    GString *buffer;
};

Files *files_new(const char *root) {
    Files *files = g_new(Files, 1);
    *files = (Files){.root = g_strdup(root),
                     .states = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     .listings = g_hash_table_new(NULL, NULL),
                     .answers = g_hash_table_new(NULL, NULL),
                     .edited = g_array_new(FALSE, FALSE, sizeof(UnsavedFile)),
                     .buffer = g_string_new(NULL)};
    return files;
}

void files_free(Files *files) {
    g_free(files->root);
    g_hash_table_unref(files->states);
    g_hash_table_unref(files->listings);
    g_hash_table_unref(files->answers);
    g_array_unref(files->edited);
    g_string_free(files->buffer, TRUE);
    g_free(files);
}

static uint64_t signature_of(const struct stat *status) {
    if (time(NULL) - status->st_ctime < SETTLED_SECONDS)
        return 0;
    int64_t facts[] = {(int64_t)status->st_ino, status->st_size, status->st_mtime, status->st_ctime,
                       status->st_ctim.tv_nsec};
    return content_hash(facts, sizeof facts);
}

/* Into files->buffer. O_NONBLOCK keeps a named pipe from blocking the open. */
static bool read_from_disk(Files *files, const char *path, struct stat *status) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return false;
    bool is_read = fstat(descriptor, status) == 0 && S_ISREG(status->st_mode) && status->st_size <= MAX_FILE_BYTES;
    if (is_read) {
        g_string_set_size(files->buffer, (size_t)status->st_size);
        is_read = read(descriptor, files->buffer->str, files->buffer->len) == status->st_size;
    }
    close(descriptor);
    return is_read;
}

static FileState *state_of(Files *files, const char *name) {
    void *key = hash_key(hash_text(0, name));
    FileState *state = g_hash_table_lookup(files->states, key);
    if (!state)
        g_hash_table_insert(files->states, key, state = g_new0(FileState, 1));
    if (state->run == files->run)
        return state;
    state->run = files->run;
    state->edit = NULL;
    g_autofree char *path = path_absolute(files->root, name);
    struct stat status;
    if (state->signature && stat(path, &status) == 0 && signature_of(&status) == state->signature)
        return state;
    bool is_read = read_from_disk(files, path, &status);
    state->hash = is_read ? content_hash(files->buffer->str, files->buffer->len) : 0;
    state->signature = is_read ? signature_of(&status) : 0;
    return state;
}

void files_refresh(Files *files, const Overlay *overlays, unsigned overlay_count) {
    files->run++;
    g_hash_table_remove_all(files->listings);
    g_hash_table_remove_all(files->answers);
    g_array_set_size(files->edited, 0);
    for (unsigned i = 0; i < overlay_count; i++) {
        const Overlay *overlay = &overlays[i];
        FileState *state = state_of(files, path_from_root(files->root, overlay->path));
        state->edit_hash = content_hash(overlay->text, overlay->length);
        if (state->edit_hash == state->hash || overlay->length > MAX_FILE_BYTES)
            continue;
        state->edit = overlay;
        g_array_append_vals(files->edited, &(UnsavedFile){overlay->path, overlay->text, (uint32_t)overlay->length}, 1);
    }
}

uint64_t files_hash(Files *files, const char *name) {
    const FileState *state = state_of(files, name);
    return state->edit ? state->edit_hash : state->hash;
}

const char *files_read(Files *files, const char *name, size_t *size) {
    const Overlay *edit = state_of(files, name)->edit;
    g_autofree char *path = path_absolute(files->root, name);
    if (!edit && !read_from_disk(files, path, &(struct stat){0}))
        return NULL;
    *size = edit ? edit->length : files->buffer->len;
    return edit ? edit->text : files->buffer->str;
}

bool files_is_edited(Files *files, const char *name) {
    return files->edited->len && state_of(files, name)->edit;
}

const UnsavedFile *files_edited(const Files *files, uint32_t *count) {
    *count = files->edited->len;
    return (const UnsavedFile *)files->edited->data;
}

/* ---- Header search ---- */

/* Most folders lack most headers, and one listing answers for all of them. */
static bool may_hold(Files *files, const char *folder, const char *header) {
    if (header[0] == '.')
        return true;
    uint64_t folder_hash = hash_text(0, folder);
    if (g_hash_table_add(files->listings, hash_key(folder_hash))) {
        g_autofree char *path = path_absolute(files->root, folder);
        g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
        for (const char *name; directory && (name = g_dir_read_name(directory));)
            g_hash_table_add(files->listings, hash_key(hash_bytes(folder_hash, name, strlen(name))));
    }
    return g_hash_table_contains(files->listings, hash_key(hash_bytes(folder_hash, header, strcspn(header, "/"))));
}

typedef struct {
    Files *files;
    const char *header;
    CandidateVisitor visit;
    void *data;
    bool goes_on;
} Search;

static void try_name(Search *search, const char *name, bool is_usual) {
    uint64_t hash = files_hash(search->files, name);
    search->goes_on = !hash || search->visit(name, hash, is_usual, search->data);
}

static void search_folders(Search *search, Words folders, bool is_usual) {
    for (uint32_t i = 0; i < folders.count && search->goes_on; i++) {
        if (!may_hold(search->files, folders.items[i], search->header))
            continue;
        const char *folder = path_from_root(search->files->root, folders.items[i]);
        g_autofree char *name = g_build_filename(strcmp(folder, ".") == 0 ? "" : folder, search->header, NULL);
        try_name(search, name, is_usual);
    }
}

void files_visit_candidates(Files *files, const ParseFlags *flags, const Lookup *lookup, CandidateVisitor visit,
                            void *data) {
    static const char *const usual_folders[] = {"/usr/local/include", "/usr/include"};
    Search search = {files, lookup->name, visit, data, true};
    if (g_path_is_absolute(lookup->name)) {
        try_name(&search, path_from_root(files->root, lookup->name), false);
        return;
    }
    if (lookup->folder)
        search_folders(&search, (Words){&lookup->folder, 1}, false);
    if (lookup->folder && flags)
        search_folders(&search, flags->quote_folders, false);
    if (flags)
        search_folders(&search, flags->include_folders, false);
    search_folders(&search, (Words){usual_folders, G_N_ELEMENTS(usual_folders)}, true);
}

static bool add_to_answer(const char *name, uint64_t hash, bool is_usual, void *data) {
    (void)is_usual;
    uint64_t *answer = data;
    *answer = hash_text(*answer ^ hash, name);
    return true;
}

uint64_t files_lookup(Files *files, const ParseFlags *flags, const Lookup *lookup) {
    void *key = hash_key(hash_text(hash_text(flags ? flags->hash : 0, lookup->folder), lookup->name));
    uint64_t answer = (uintptr_t)g_hash_table_lookup(files->answers, key);
    if (!answer) {
        files_visit_candidates(files, flags, lookup, add_to_answer, &answer);
        answer |= 1;
        g_hash_table_insert(files->answers, key, hash_key(answer));
    }
    return answer;
}

static bool take_first_hash(const char *name, uint64_t hash, bool is_usual, void *data) {
    (void)name;
    *(uint64_t *)data = hash + is_usual;
    return false;
}

bool files_find_alike(Files *files, const ParseFlags *left, const ParseFlags *right, const Lookup *lookup) {
    uint64_t found[2] = {0, 0};
    files_visit_candidates(files, left, lookup, take_first_hash, &found[0]);
    files_visit_candidates(files, right, lookup, take_first_hash, &found[1]);
    return found[0] == found[1];
}
