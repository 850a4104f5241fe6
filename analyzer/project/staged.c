/* Asks git for its status, and for the indexed text of the files that differ from it. */
#include "project/staged.h"

#include "project/language.h"
#include "project/listing.h"

#include <string.h>

static char *run_git(const char *const *arguments, GError **error) {
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, &status,
                      error))
        return NULL;
    if (g_spawn_check_wait_status(status, NULL))
        return g_steal_pointer(&output);
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "git failed: %s", g_strchomp(complaint));
    return NULL;
}

static char *unquote(const char *name) {
    g_autofree char *inner = name[0] == '"' ? g_strndup(name + 1, strlen(name) - 2) : NULL;
    return inner ? g_strcompress(inner) : g_strdup(name);
}

static bool add_overlay(GArray *overlays, Arena *arena, const char *name, const char *path, GError **error) {
    g_autofree char *object = g_strconcat(":0:", name, NULL);
    g_autofree char *text = run_git((const char *const[]){"git", "cat-file", "blob", object, NULL}, error);
    if (text)
        g_array_append_vals(overlays, &(Overlay){path, arena_strdup(arena, text), strlen(text)}, 1);
    return text != NULL;
}

const Staged *staged_read(const char *directory, Arena *arena, GError **error) {
    static const char *const ask_status[] = {
        "git",         "--no-optional-locks", "-c",   "core.fsmonitor=false", "status",
        "--porcelain", "--no-renames",        "-uno", "--ignore-submodules",  NULL};
    g_autofree char *top = listing_git_top(directory);
    if (!top) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "--staged needs a git repository");
        return NULL;
    }
    g_autofree char *status = run_git(ask_status, error);
    if (!status)
        return NULL;

    g_auto(GStrv) lines = g_strsplit(status, "\n", -1);
    const char **paths = ARENA_NEW(arena, const char *, g_strv_length(lines) + 1);
    size_t path_count = 0;
    g_autoptr(GArray) overlays = g_array_sized_new(false, false, sizeof(Overlay), 1);
    /* "XY NAME": how the index differs from the last commit, and the file from the index. */
    for (char **line = lines; *line && strlen(*line) > strlen("XY "); line++) {
        g_autofree char *name = unquote(*line + strlen("XY "));
        FileKind kind = file_kind(name);
        if (kind == FILE_OTHER || kind == FILE_DIALECT)
            continue;
        const char *path = arena_printf(arena, "%s/%s", top, name);
        if (strchr("AMT", (*line)[0]))
            paths[path_count++] = path;
        if ((*line)[1] == 'M' && !add_overlay(overlays, arena, name, path, error))
            return NULL;
    }
    Staged staged = {arena_strdup(arena, top), paths,
                     arena_copy(arena, overlays->data, overlays->len * sizeof(Overlay)), overlays->len};
    return arena_copy(arena, &staged, sizeof staged);
}
