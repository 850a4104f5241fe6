#include "support/path.h"

#include <stdlib.h>
#include <string.h>

char *path_absolute(const char *root, const char *name) {
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(root, name, NULL);
}

char *path_resolve(const char *directory, const char *path) {
    g_autofree char *joined = path_absolute(directory, path);
    char *real = realpath(joined, NULL);
    return real ? real : path_resolve_folder(directory, path);
}

char *path_resolve_folder(const char *directory, const char *path) {
    g_autofree char *joined = path_absolute(directory, path);
    g_autofree char *folder = g_strdup(joined);
    while (path_go_up(folder)) {
        g_autofree char *real = realpath(folder, NULL);
        if (real) {
            const char *rest = joined + strlen(folder);
            return g_canonicalize_filename(rest + strspn(rest, "/"), real);
        }
    }
    return g_steal_pointer(&joined);
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

const char *path_from_root(const char *root, const char *path) {
    if (!path_is_within(path, root))
        return path;
    const char *rest = path + strlen(root);
    return *rest ? rest + (*rest == '/') : ".";
}

bool path_go_up(char *folder) {
    char *slash = strrchr(folder, '/');
    if (!slash || strcmp(folder, "/") == 0)
        return false;
    slash[slash == folder] = '\0';
    return true;
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int path_compare(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
