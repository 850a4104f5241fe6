#include "project/guess.h"

#include "project/language.h"
#include "support/path.h"

#include <string.h>

/* Maps each folder named "include" to whether it holds a header with a standard one's name. */
static void find_include_folders(GTree *folders, const char *root, const GPtrArray *files) {
    for (unsigned i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        const char *tail = path_is_within(path, root) ? path + strlen(root) : "";
        for (; (tail = strstr(tail, "/include/")); tail++) {
            const char *name = tail + strlen("/include/");
            char *folder = g_strndup(path, (size_t)(name - 1 - path));
            g_tree_insert(folders, folder, GINT_TO_POINTER(g_tree_lookup(folders, folder) || is_standard_header(name)));
        }
    }
}

static int compare_folders(const void *left, const void *right, void *data) {
    (void)data;
    return strcmp(left, right);
}

char **guess_flags(const char *root, const GPtrArray *context, const GPtrArray *walked) {
    g_autoptr(GTree) folders = g_tree_new_full(compare_folders, NULL, g_free, NULL);
    g_tree_insert(folders, g_build_filename(root, "include", NULL), NULL);
    find_include_folders(folders, root, context);
    find_include_folders(folders, root, walked);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "-I.", "-iquote", "src", NULL);
    /* Stand-ins for the C library, as tests and ports have them, must not hide the real one from every source. */
    for (GTreeNode *node = g_tree_node_first(folders); node; node = g_tree_node_next(node))
        g_strv_builder_add_many(builder, g_tree_node_value(node) ? "-iquote" : "-I", g_tree_node_key(node), NULL);
    return g_strv_builder_end(builder);
}
