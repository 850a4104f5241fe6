/* Finds the runtime's files beside the program or where they are installed, and keeps the scratch folder. */
#include "reproduce/workshop.h"

#include "reproduce/interruption.h"

#include <dlfcn.h>
#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static const char *find_runtime_directory(Arena *arena, GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *beside = g_path_get_dirname(program);
    g_autofree char *installed = g_canonicalize_filename(INSTALLED_RUNTIME_DIRECTORY, beside);
    const char *directories[] = {beside, installed};
    for (size_t i = 0; i < G_N_ELEMENTS(directories); i++)
        if (g_file_test(arena_printf(arena, "%s/" SHARED_RUNTIME, directories[i]), G_FILE_TEST_EXISTS))
            return arena_strdup(arena, directories[i]);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                SHARED_RUNTIME " is in neither %s nor %s; build or install allocmatch again", beside, installed);
    return NULL;
}

static const ElfReader *load_elf_reader(const Workshop *workshop, GError **error) {
    void *module = dlopen(workshop_runtime_file(workshop, "allocmatch-elf.so"), RTLD_NOW);
    const ElfReader *reader = module ? dlsym(module, ELF_READER_SYMBOL) : NULL;
    if (!reader)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot load the ELF reader: %s", dlerror());
    return reader;
}

static const char *make_scratch(Arena *arena, const char *parent, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(parent ? parent : g_get_tmp_dir(), NULL);
    char *path = arena_printf(arena, "%s/allocmatch-XXXXXX", absolute);
    if (g_mkdir_with_parents(absolute, 0777) == 0 && g_mkdtemp(path))
        return path;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot make a scratch folder in %s: %s", absolute,
                g_strerror(errno));
    return NULL;
}

Workshop *workshop_open(Arena *arena, const char *parent, GError **error) {
    Workshop *workshop = ARENA_NEW(arena, Workshop, 1);
    workshop->arena = arena;
    workshop->runtime_directory = find_runtime_directory(arena, error);
    workshop->elf = workshop->runtime_directory ? load_elf_reader(workshop, error) : NULL;
    workshop->scratch = workshop->elf ? make_scratch(arena, parent, error) : NULL;
    if (!workshop->scratch)
        return NULL;
    workshop->kept = g_hash_table_new(g_str_hash, g_str_equal);
    return workshop;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    g_remove(path);
    return 0;
}

void workshop_close(Workshop *workshop) {
    enum { OPEN_DIRECTORIES = 16 };
    g_autoptr(GDir) directory = g_dir_open(workshop->scratch, 0, NULL);
    for (const char *name = NULL; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_strconcat(workshop->scratch, "/", name, NULL);
        if (interruption_is_pending() || !g_hash_table_contains(workshop->kept, path))
            nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
    g_rmdir(workshop->scratch);
    g_hash_table_unref(workshop->kept);
}

const char *workshop_file(Workshop *workshop, const char *stem, const char *suffix) {
    return arena_printf(workshop->arena, "%s/%s-%u%s", workshop->scratch, stem, ++workshop->file_count, suffix);
}

void workshop_keep(Workshop *workshop, const char *path) {
    if (path)
        g_hash_table_add(workshop->kept, (char *)path);
}

const char *workshop_runtime_file(const Workshop *workshop, const char *name) {
    return arena_printf(workshop->arena, "%s/%s", workshop->runtime_directory, name);
}

char **workshop_preload_environment(Workshop *workshop, const char *log, GError **error) {
    /* LD_PRELOAD has no way to quote its separators. */
    static const char separators[] = " :";
    const char *library = workshop_runtime_file(workshop, SHARED_RUNTIME);
    if (strpbrk(library, separators)) {
        const char *link = workshop_file(workshop, "runtime", ".so");
        if (strpbrk(link, separators) || symlink(library, link) != 0) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "cannot preload %s: its path and the temporary directory's both hold a space or colon",
                        library);
            return NULL;
        }
        library = link;
    }
    const char *others = g_getenv("LD_PRELOAD");
    g_autofree char *preload = g_strjoin(":", library, others, NULL);
    char **environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, true);
    /* A child that is built with AddressSanitizer would otherwise refuse to start. */
    g_autofree char *sanitizer = g_strjoin(":", "verify_asan_link_order=0", g_getenv("ASAN_OPTIONS"), NULL);
    environment = g_environ_setenv(environment, "ASAN_OPTIONS", sanitizer, true);
    return g_environ_setenv(environment, "ALLOCMATCH_LOG", log, true);
}
