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

struct PathResolver {
    Arena *arena;
    GHashTable *folders; /* as spelled -> real */
};

PathResolver *path_resolver_new(Arena *arena) {
    PathResolver *resolver = g_new(PathResolver, 1);
    *resolver = (PathResolver){arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return resolver;
}

void path_resolver_free(PathResolver *resolver) {
    g_hash_table_unref(resolver->folders);
    g_free(resolver);
}

const char *path_resolver_find(PathResolver *resolver, const char *directory, const char *path) {
    g_autofree char *joined = path_absolute(directory, path);
    g_autofree char *folder = g_path_get_dirname(joined);
    char *real_folder = g_hash_table_lookup(resolver->folders, folder);
    if (!real_folder) {
        real_folder = path_resolve("/", folder);
        g_hash_table_insert(resolver->folders, g_steal_pointer(&folder), real_folder);
    }
    g_autofree char *in_folder = g_canonicalize_filename(path_base(joined), real_folder);
    g_autofree char *target = g_file_test(in_folder, G_FILE_TEST_IS_SYMLINK) ? path_resolve("/", in_folder) : NULL;
    return arena_strdup(resolver->arena, target ? target : in_folder);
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
