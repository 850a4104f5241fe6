#include "project/database.h"

#include "project/command.h"
#include "support/json_reader.h"
#include "support/path.h"

#include <string.h>
#include <sys/stat.h>

enum { MAX_DATABASE_BYTES = 1 << 30 };

#define COMMANDS_FILE "compile_commands.json"
#define FLAGS_FILE "compile_flags.txt"
#define HOW_TO_MAKE_ONE "cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, meson setup and bear -- make each write one"

static char *first_present(const char *directory, const char *const *names, GPtrArray *tried) {
    for (; *names; names++) {
        g_autofree char *path = g_build_filename(directory, *names, NULL);
        if (tried)
            g_ptr_array_add(tried, g_strdup(path));
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *database_find(const char *directory, const char *top, GPtrArray *tried) {
    static const char *const names[] = {COMMANDS_FILE, "build/" COMMANDS_FILE, FLAGS_FILE, NULL};
    g_autofree char *folder = g_strdup(directory);
    char *found;
    while (!(found = first_present(folder, names, tried)) && g_strcmp0(folder, top) != 0 && path_go_up(folder))
        continue;
    return found;
}

char *database_at(const char *path, GError **error) {
    static const char *const names[] = {COMMANDS_FILE, FLAGS_FILE, NULL};
    char *found = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_strdup(path) : first_present(path, names, NULL);
    if (!found)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "%s %s; give -p the folder that holds " COMMANDS_FILE " (" HOW_TO_MAKE_ONE ")", path,
                    g_file_test(path, G_FILE_TEST_IS_DIR) ? "has no compilation database" : "does not exist");
    return found;
}

bool database_is_flags_file(const char *path) {
    return g_str_has_suffix(path, ".txt");
}

static char *read_text(const char *path, size_t *length, GError **error) {
    struct stat status;
    char *text = NULL;
    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > MAX_DATABASE_BYTES))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is not a regular file of at most 1 GB", path);
    else if (g_file_get_contents(path, &text, length, error) && strlen(text) != *length) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is binary or UTF-16; save it as UTF-8", path);
        g_clear_pointer(&text, g_free);
    }
    return text;
}

/* The format has one word per line, but "-DA -DB" and "-I my include" can only mean two. */
static void add_flags_line(GStrvBuilder *flags, char *line) {
    g_auto(GStrv) words = strstr(line, " -") ? command_split(line, NULL) : NULL;
    char *space = strpbrk(line, " \t");
    g_autofree char *option = space ? g_strndup(line, (size_t)(space - line)) : NULL;
    if (words && g_strv_length(words) > 1)
        g_strv_builder_addv(flags, (const char **)words);
    else if (option && command_option_has_value(option))
        g_strv_builder_add_many(flags, option, g_strchug(space), NULL);
    else
        g_strv_builder_add(flags, line);
}

char **database_read_flags(const char *path, GError **error) {
    size_t length;
    g_autofree char *text = read_text(path, &length, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit_set(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), "\r\n", -1);
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && **line != '#')
            add_flags_line(flags, *line);
    return g_strv_builder_end(flags);
}

DatabaseEntry database_entry(Arena *arena, const char *directory, const char *path, const char *const *words) {
    g_auto(CommandLine) line = {0};
    g_autoptr(GError) error = NULL;
    command_read(&line, words, directory, path, &error);
    const char **flags = ARENA_NEW(arena, const char *, line.flags->len + 1);
    for (unsigned i = 0; i < line.flags->len; i++)
        flags[i] = arena_strdup(arena, line.flags->pdata[i]);
    CompileCommand command = {.path = arena_strdup(arena, path),
                              .directory = arena_strdup(arena, directory),
                              .compiler = arena_strdup(arena, line.compiler),
                              .flags = flags,
                              .is_cxx = line.kind == FILE_CXX || line.kind == FILE_CXX_HEADER};
    return (DatabaseEntry){command, line.kind, error ? arena_strdup(arena, error->message) : NULL};
}

static char **read_words(JsonReader *reader, const cJSON *entry) {
    const cJSON *arguments = json_read_array(reader, json_member(entry, "arguments"));
    if (arguments) {
        g_autoptr(GStrvBuilder) words = g_strv_builder_new();
        JSON_FOR_EACH(argument, arguments) {
            if (cJSON_IsString(argument))
                g_strv_builder_add(words, argument->valuestring);
            else
                json_fail(reader, argument, "an argument must be a string");
        }
        return g_strv_builder_end(words);
    }
    const char *command = json_read_string(reader, json_member(entry, "command"));
    g_autoptr(GError) error = NULL;
    char **words = command ? command_split(command, &error) : NULL;
    if (error)
        json_fail(reader, json_member(entry, "command"), "in this command %s", error->message);
    else if (!words)
        json_fail(reader, entry, "this entry has neither \"arguments\" nor \"command\"");
    return words;
}

/* Bear may record the compiler's own subprocess, and CMake lists the source that stands for a precompiled header. */
static bool is_build_internal(const char *path, char **words) {
    return g_str_has_prefix(path_base(path), "cmake_pch.") || (words[0] && g_strcmp0(words[1], "-cc1") == 0);
}

static void read_entry(JsonReader *reader, const cJSON *node, Arena *arena, const char *folder, GArray *entries) {
    if (!cJSON_IsObject(node)) {
        json_fail(reader, node, "an entry must be an object");
        return;
    }
    const char *directory_name = json_read_string(reader, json_member(node, "directory"));
    const char *file = json_read_string(reader, json_member(node, "file"));
    if (!directory_name || !file) {
        json_fail(reader, node, "this entry has no \"%s\"", file ? "directory" : "file");
        return;
    }
    g_auto(GStrv) words = read_words(reader, node);
    if (!words || is_build_internal(file, words))
        return;
    g_autofree char *directory = path_resolve(folder, directory_name);
    g_autofree char *path = path_resolve_folder(directory, file);
    DatabaseEntry entry = database_entry(arena, directory, path, (const char *const *)words);
    if (entry.kind != FILE_OTHER)
        g_array_append_val(entries, entry);
}

GArray *database_parse(Arena *arena, const char *path, const char *text, size_t length, GError **error) {
    g_autofree char *real = path_resolve("/", path);
    g_autofree char *folder = g_path_get_dirname(real);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(DatabaseEntry));
    JsonReader reader = json_reader_open_bytes(path, 1, text, length);
    JSON_FOR_EACH(node, json_read_array(&reader, reader.root)) {
        if (!reader.error)
            read_entry(&reader, node, arena, folder, entries);
    }
    g_autoptr(GError) mistake = NULL;
    if (!json_reader_close(&reader, &mistake))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s; generate the database again", mistake->message);
    else if (!entries->len)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s lists no C or C++ source; generate it again (with bear, after make clean)", path);
    else
        return g_steal_pointer(&entries);
    return NULL;
}

GArray *database_read(Arena *arena, const char *path, GError **error) {
    size_t length;
    g_autofree char *text = read_text(path, &length, error);
    return text ? database_parse(arena, path, text, length, error) : NULL;
}
