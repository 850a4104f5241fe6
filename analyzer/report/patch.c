/* Merges fixes, and applies them or prints them as a diff. */
#include "report/patch.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

/* ---- Merging ---- */

static bool are_equal(const Edit *a, const Edit *b) {
    return a->start == b->start && a->end == b->end && strcmp(a->text, b->text) == 0;
}

/* Edits that start together collide too, since neither order is the right one. */
static bool collide(const Edit *a, const Edit *b) {
    return (a->start == b->start || (a->start < b->end && b->start < a->end)) && !are_equal(a, b);
}

/* The index of the first edit that starts at or after this one. */
static unsigned find_place(const GArray *edits, const Edit *edit) {
    unsigned index = edits->len;
    while (index > 0 && g_array_index(edits, Edit, index - 1).start >= edit->start)
        index--;
    return index;
}

static void add_fix(GArray *edits, const Fix *fix) {
    for (const Edit *edit = fix->edits; edit < fix->edits + fix->edit_count; edit++) {
        unsigned place = find_place(edits, edit);
        for (unsigned i = place ? place - 1 : 0; i <= place && i < edits->len; i++)
            if (collide(edit, &g_array_index(edits, Edit, i)))
                return;
    }
    for (const Edit *edit = fix->edits; edit < fix->edits + fix->edit_count; edit++) {
        unsigned place = find_place(edits, edit);
        if (place == edits->len || !are_equal(edit, &g_array_index(edits, Edit, place)))
            g_array_insert_vals(edits, place, edit, 1);
    }
}

static void clear_file(void *file) {
    g_array_unref(((FilePatch *)file)->edits);
}

GArray *patch_new(const Fix *const *fixes, unsigned count) {
    GArray *files = g_array_new(false, false, sizeof(FilePatch));
    g_array_set_clear_func(files, clear_file);
    g_autoptr(GHashTable) edits_by_source = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < count; i++) {
        FilePatch file = {fixes[i]->source, g_hash_table_lookup(edits_by_source, fixes[i]->source)};
        if (!file.edits) {
            file.edits = g_array_new(false, false, sizeof(Edit));
            g_hash_table_insert(edits_by_source, (Source *)file.source, file.edits);
            g_array_append_val(files, file);
        }
        add_fix(file.edits, fixes[i]);
    }
    return files;
}

/* ---- Applying ---- */

/* Whole lines of the old text, and the edits within them. As for patch and git, only LF ends a line. */
typedef struct {
    size_t start, end;
    const Edit *first, *after;
} Stretch;

static GString *apply(const char *text, Stretch stretch) {
    GString *out = g_string_new(NULL);
    for (const Edit *edit = stretch.first; edit < stretch.after; edit++) {
        g_string_append_len(out, text + stretch.start, (gssize)(edit->start - stretch.start));
        g_string_append(out, edit->text);
        stretch.start = edit->end;
    }
    return g_string_append_len(out, text + stretch.start, (gssize)(stretch.end - stretch.start));
}

static Stretch whole_file(const FilePatch *file) {
    const Edit *first = &g_array_index(file->edits, Edit, 0);
    return (Stretch){0, file->source->length, first, first + file->edits->len};
}

GString *patch_apply(const FilePatch *file) {
    return apply(file->source->text, whole_file(file));
}

/* ---- The diff ---- */

/* The start of the line that holds `offset`, or of the one `more` lines above. */
static size_t line_start(const Source *source, size_t offset, unsigned more) {
    while (offset > 0 && (source->text[offset - 1] != '\n' || more-- > 0))
        offset--;
    return offset;
}

/* Past the end of `count` lines, of which the first holds `offset`. */
static size_t skip_lines(const Source *source, size_t offset, unsigned count) {
    while (offset < source->length && count > 0)
        count -= source->text[offset++] == '\n';
    return offset;
}

/* The lines of the first edit and of all that follow with at most `gap` lines between. */
static Stretch gather(const Source *source, const Edit *first, const Edit *after, unsigned gap) {
    Stretch stretch = {line_start(source, first->start, 0), 0, first, first};
    size_t reach = 0;
    do {
        if (stretch.after->end >= stretch.end) {
            stretch.end = skip_lines(source, stretch.after->end, 1);
            reach = skip_lines(source, stretch.end, gap + 1);
        }
        stretch.after++;
    } while (stretch.after < after && stretch.after->start < reach);
    return stretch;
}

/* Gives the number of lines. */
static unsigned append_lines(GString *out, char sign, const char *start, const char *end) {
    unsigned count = 0;
    for (; start < end; count++) {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        g_string_append_len(g_string_append_c(out, sign), start, (newline ? newline : end) - start);
        g_string_append(out, newline ? "\n" : "\n\\ No newline at end of file\n");
        start = newline ? newline + 1 : end;
    }
    return count;
}

typedef struct {
    const Source *source;
    GString *body;
    size_t offset;               /* in the old text, of what is yet to be passed */
    unsigned old_line, new_line; /* the numbers of the lines there */
} Diff;

static void append_context(Diff *diff, size_t end) {
    unsigned count = append_lines(diff->body, ' ', diff->source->text + diff->offset, diff->source->text + end);
    diff->old_line += count;
    diff->new_line += count;
    diff->offset = end;
}

static void append_change(Diff *diff, Stretch change) {
    const char *old = diff->source->text;
    g_autoptr(GString) new = apply(old, change);
    /* Lines that an insertion merely precedes or follows stay context. */
    size_t length = change.end - change.start;
    bool only_grows = length > 0 && new->len > length && old[change.end - 1] == '\n';
    bool adds_after = only_grows && memcmp(new->str, old + change.start, length) == 0;
    bool adds_before = !adds_after && only_grows && new->str[new->len - length - 1] == '\n' &&
                       memcmp(new->str + new->len - length, old + change.start, length) == 0;
    append_context(diff, adds_after ? change.end : change.start);
    if (!adds_after && !adds_before) {
        diff->old_line += append_lines(diff->body, '-', old + change.start, old + change.end);
        diff->offset = change.end;
    }
    diff->new_line += append_lines(diff->body, '+', new->str + (adds_after ? length : 0),
                                   new->str + new->len - (adds_before ? length : 0));
    append_context(diff, change.end);
}

static void append_hunk(GString *out, Diff *diff, Stretch hunk) {
    append_context(diff, line_start(diff->source, hunk.start, CONTEXT_LINES));
    g_string_truncate(diff->body, 0);
    Diff start = *diff;
    for (Stretch change = {.after = hunk.first}; change.after < hunk.after;) {
        change = gather(diff->source, change.after, hunk.after, 0);
        append_change(diff, change);
    }
    append_context(diff, skip_lines(diff->source, hunk.end, CONTEXT_LINES));
    g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", start.old_line, diff->old_line - start.old_line,
                           start.new_line, diff->new_line - start.new_line);
    g_string_append_len(out, diff->body->str, (gssize)diff->body->len);
}

void patch_append_diff(GString *out, const FilePatch *file, const char *name) {
    g_autofree char *escaped = g_strescape(name, NULL);
    const char *quote = strpbrk(escaped, " \\") ? "\"" : "";
    g_string_append_printf(out, "--- %sa/%s%s\n+++ %sb/%s%s\n", quote, escaped, quote, quote, escaped, quote);
    g_autoptr(GString) body = g_string_new(NULL);
    Diff diff = {.source = file->source, .body = body, .old_line = 1, .new_line = 1};
    Stretch all = whole_file(file);
    for (Stretch hunk = {.after = all.first}; hunk.after < all.after;) {
        hunk = gather(file->source, hunk.after, all.after, 2 * CONTEXT_LINES);
        append_hunk(out, &diff, hunk);
    }
}
