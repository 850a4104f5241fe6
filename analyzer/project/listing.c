#include "project/listing.h"

#include "project/language.h"
#include "support/path.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

char *listing_git_top(const char *path) {
    g_autofree char *folder = g_strdup(path);
    do {
        g_autofree char *marker = g_build_filename(folder, ".git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    } while (path_go_up(folder));
    return NULL;
}

static void add_if_code(GPtrArray *files, const char *folder, const char *name) {
    FileKind kind = file_kind(name);
    if (!file_is_source(kind) && !file_is_header(kind))
        return;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(files, g_steal_pointer(&path));
}

bool listing_add_from_git(GPtrArray *files, const char *folder, bool with_untracked) {
    /* A repository's settings could name a program to run as the file monitor. */
    const char *arguments[] = {"git",
                               "-C",
                               folder,
                               "-c",
                               "core.fsmonitor=false",
                               "ls-files",
                               "-z",
                               "--cached",
                               "--exclude-standard",
                               with_untracked ? "--others" : NULL,
                               NULL};
    /* In a hook these are relative to the top of the work tree, and git finds the same places without them. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "GIT_DIR"), "GIT_WORK_TREE");
    GPid child;
    int output;
    if (!g_spawn_async_with_pipes(NULL, (char **)arguments, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                                  NULL, &child, NULL, &output, NULL, NULL))
        return false;
    FILE *names = fdopen(output, "r");
    g_autofree char *name = NULL;
    size_t capacity = 0;
    while (names && getdelim(&name, &capacity, '\0', names) > 0)
        add_if_code(files, folder, name);
    if (names)
        fclose(names);
    int status;
    return waitpid(child, &status, 0) == child && g_spawn_check_wait_status(status, NULL);
}

void listing_add_from_walk(GPtrArray *files, const char *folder) {
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
            add_if_code(files, folder, name);
        else if (name[0] != '.' && strcmp(name, "CMakeFiles") != 0)
            listing_add_from_walk(files, path);
    }
}
