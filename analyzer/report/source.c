/* Loads source files and converts between offsets, lines and columns. */
#include "report/source.h"

#include "support/path.h"
#include "support/text.h"

#include <string.h>

struct Sources {
    Arena *arena;
    const char *root;
    const Overlay *overlays;
    unsigned overlay_count;
    GHashTable *files; /* path -> Source, or NULL for one that cannot be read */
};

Sources *sources_new(const char *root, const Overlay *overlays, unsigned overlay_count) {
    Arena *arena = arena_new();
    Sources *sources = ARENA_NEW(arena, Sources, 1);
    *sources =
        (Sources){arena, arena_strdup(arena, root), overlays, overlay_count, g_hash_table_new(g_str_hash, g_str_equal)};
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->files);
    arena_free(sources->arena);
}

static void find_lines(Source *source, Arena *arena) {
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i <= source->length; i++)
        if (i == 0 || source->text[i - 1] == '\n' || (source->text[i - 1] == '\r' && source->text[i] != '\n'))
            g_array_append_val(starts, i);
    source->line_starts = arena_copy(arena, starts->data, starts->len * sizeof(size_t));
    source->line_count = starts->len;
}

static Source *source_new(Arena *arena, const char *path, const char *text, size_t length) {
    Source *source = ARENA_NEW(arena, Source, 1);
    source->path = path;
    source->text = memcpy(arena_alloc(arena, length + 1), text, length);
    source->length = length;
    find_lines(source, arena);
    scan_tokens(source->text, length, arena, &source->code, &source->comments);
    return source;
}

static Source *load(Sources *sources, const char *path) {
    g_autofree char *absolute = path_absolute(sources->root, path);
    for (unsigned i = 0; i < sources->overlay_count; i++)
        if (strcmp(sources->overlays[i].path, absolute) == 0)
            return source_new(sources->arena, path, sources->overlays[i].text, sources->overlays[i].length);
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!g_file_test(absolute, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(absolute, &text, &length, NULL))
        return NULL;
    return source_new(sources->arena, path, text, length);
}

const Source *sources_get(Sources *sources, const char *path) {
    void *source = NULL;
    if (path && !g_hash_table_lookup_extended(sources->files, path, NULL, &source)) {
        char *kept_path = arena_strdup(sources->arena, path);
        source = load(sources, kept_path);
        g_hash_table_insert(sources->files, kept_path, source);
    }
    return source;
}

const Source *sources_at(Sources *sources, const Location *location) {
    const Source *source = location->line ? sources_get(sources, location->path) : NULL;
    return source && location->line <= source->line_count ? source : NULL;
}

const char *source_line(const Source *source, uint32_t line, size_t *length) {
    *length = 0;
    if (line == 0 || line > source->line_count)
        return source->text + source->length;
    const char *start = source->text + source->line_starts[line - 1];
    const char *end = source->text + (line < source->line_count ? source->line_starts[line] : source->length);
    while (end > start && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    *length = (size_t)(end - start);
    return start;
}

size_t source_offset(const Source *source, uint32_t line, uint32_t column) {
    size_t length = 0;
    const char *start = source_line(source, line, &length);
    return (size_t)(start - source->text) + MIN(column ? column - 1 : 0, length);
}

uint32_t source_line_at(const Source *source, size_t offset) {
    uint32_t low = 1;
    uint32_t high = source->line_count;
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (source->line_starts[middle - 1] <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

uint32_t source_column_at(const Source *source, size_t offset) {
    return (uint32_t)(offset - source->line_starts[source_line_at(source, offset) - 1]) + 1;
}

/* The offset at which a line's text begins: on the first line, after any byte order mark. */
static size_t text_start(const Source *source, uint32_t line) {
    return line == 1 ? text_mark_length(source->text, source->length) : source_offset(source, line, 1);
}

void source_span(const Source *source, const Location *location, size_t *start, size_t *end) {
    if (location->column == 0) {
        *start = text_start(source, location->line);
        *start += strspn(source->text + *start, " \t");
        *end = source_offset(source, location->line, UINT32_MAX);
        return;
    }
    *start = source_offset(source, location->line, location->column);
    *end = location->end_line ? source_offset(source, location->end_line, location->end_column) : 0;
    if (*end <= *start) {
        const Token *token = tokens_from(source->code, source->text + *start);
        *end = token->start == source->text + *start ? (size_t)(token->end - source->text) : *start;
    }
}

uint32_t source_utf16_column(const Source *source, uint32_t line, uint32_t column) {
    const char *end = source->text + source_offset(source, line, column);
    uint32_t units = 1;
    for (const char *at = source->text + text_start(source, line); at < end; units++) {
        gunichar character = (unsigned char)*at < 0x80 ? (gunichar)*at : g_utf8_get_char_validated(at, end - at);
        bool is_valid = g_unichar_validate(character);
        units += is_valid && character > 0xffff;
        at = is_valid ? g_utf8_next_char(at) : at + 1;
    }
    return units;
}

const char *source_newline(const Source *source) {
    const char *ending = source->text + source_offset(source, 1, UINT32_MAX);
    if (ending[0] != '\r')
        return "\n";
    return ending[1] == '\n' ? "\r\n" : "\r";
}

const char *source_indentation(const Source *source, uint32_t line, Arena *arena) {
    const char *start = source->text + text_start(source, line);
    return arena_printf(arena, "%.*s", (int)strspn(start, " \t"), start);
}
