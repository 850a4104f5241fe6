#include "project/root.h"

#include "project/config.h"
#include "project/listing.h"
#include "support/path.h"

#include <string.h>

static unsigned count_within(const GPtrArray *paths, const char *folder) {
    unsigned count = 0;
    for (unsigned i = 0; i < paths->len; i++)
        count += path_is_within(paths->pdata[i], folder);
    return count;
}

static char *common_folder(const GPtrArray *paths) {
    char *folder = g_strdup(paths->pdata[0]);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        path_go_up(folder);
    while (count_within(paths, folder) < paths->len && path_go_up(folder))
        continue;
    return folder;
}

static char *find_git_root(const char *directory, const char *common, const GPtrArray *paths) {
    const char *starts[] = {directory, common, paths->pdata[0], paths->pdata[paths->len - 1]};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *top = listing_git_top(starts[i]);
        if (top && count_within(paths, top))
            return g_steal_pointer(&top);
    }
    return NULL;
}

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *find_configured_root(const char *start) {
    g_autofree char *folder = g_strdup(start);
    do {
        if (has_file(folder, CONFIG_FILE_NAME))
            return g_steal_pointer(&folder);
    } while (path_go_up(folder));
    return NULL;
}

static bool has_build_file(const char *folder) {
    return has_file(folder, "CMakeLists.txt") || has_file(folder, "meson.build") || has_file(folder, "configure");
}

static char *outermost_built_folder(const char *start) {
    char *folder = g_strdup(start);
    g_autofree char *parent = g_strdup(start);
    while (path_go_up(parent) && has_build_file(parent))
        path_go_up(folder);
    return folder;
}

/* Sources from elsewhere, such as /usr/src/googletest, must not widen the root to a folder that is no project's.
 * Returns the outermost project below `common` that holds most of the paths, or NULL. */
static char *find_main_project(const char *common, const GPtrArray *paths) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)paths, NULL, NULL);
    g_ptr_array_set_free_func(sorted, NULL);
    g_ptr_array_sort(sorted, path_compare);
    g_autofree char *folder = g_strdup(sorted->pdata[sorted->len / 2]);
    char *found = NULL;
    while (path_go_up(folder) && strlen(folder) > strlen(common)) {
        if ((has_build_file(folder) || has_file(folder, CONFIG_FILE_NAME)) &&
            count_within(paths, folder) * 2 > paths->len) {
            g_free(found);
            found = g_strdup(folder);
        }
    }
    return found;
}

char *root_choose(const char *directory, const char *database, const GPtrArray *paths) {
    if (!paths->len)
        return g_strdup(directory);
    g_autofree char *common = common_folder(paths);
    char *root = find_git_root(directory, common, paths);
    if (!root)
        root = find_configured_root(common);
    if (root)
        return root;
    /* The sources may all be in src/, with headers beside it; where the database or the user stands says more. */
    g_autofree char *holder = database ? g_path_get_dirname(database) : NULL;
    if (holder && !path_is_within(common, holder) && strcmp(path_base(holder), "build") == 0)
        path_go_up(holder);
    if (holder && holder[1] && path_is_within(common, holder))
        return g_steal_pointer(&holder);
    if (directory[1] && path_is_within(common, directory))
        return g_strdup(directory);
    g_autofree char *outermost = outermost_built_folder(common);
    root = has_build_file(outermost) ? NULL : find_main_project(common, paths);
    return root ? root : g_steal_pointer(&outermost);
}

static bool has_twin_within(const char *source, const char *folder) {
    for (const char *tail = source; (tail = strchr(tail, '/')); tail++) {
        g_autofree char *twin = g_strconcat(folder, tail, NULL);
        g_autofree char *real = path_resolve(folder, twin);
        if (path_is_within(real, folder) && g_file_test(real, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
}

bool root_check_database(const char *directory, const char *database, const GPtrArray *sources, GError **error) {
    g_autofree char *top = listing_git_top(directory);
    const char *here = top ? top : directory;
    if (!path_is_within(database, here) || count_within(sources, here))
        return true;
    for (unsigned i = 0; i < sources->len; i += sources->len / 8 + 1) {
        if (has_twin_within(sources->pdata[i], here)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "%s comes from another checkout: it lists %s and nothing in %s; generate it again here",
                        database, (const char *)sources->pdata[i], here);
            return false;
        }
    }
    return true;
}
