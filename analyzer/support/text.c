/* Escapes for display, and spelling suggestions. */
#include "support/text.h"

#include <stdbool.h>
#include <string.h>

static bool is_invisible(gunichar character) {
    bool steers_lines = (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    return steers_lines || g_unichar_iscntrl(character);
}

/* CI runners obey ##[...] and ##vso[...] anywhere in a line of the log. */
static bool starts_runner_command(const GString *out) {
    const char *tail = out->str + out->len - MIN(out->len, strlen("##vso"));
    return g_str_has_suffix(tail, "##") || strcmp(tail, "##vso") == 0;
}

void text_append_visible(GString *out, const char *text, gssize length) {
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    while (text < end) {
        if (g_ascii_isprint(*text) && !(*text == '[' && starts_runner_command(out))) {
            g_string_append_c(out, *text++);
            continue;
        }
        gunichar character = g_utf8_get_char_validated(text, end - text);
        if (character < 0x80 || !g_unichar_validate(character)) {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        if (is_invisible(character))
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
        text = g_utf8_next_char(text);
    }
}

void text_append_visible_printf(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_append_visible(out, text, -1);
}

/* Levenshtein's distance without regard to case, over as much of `a` as a name can be long. */
static unsigned edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    unsigned length = (unsigned)strnlen(a, LONGEST);
    unsigned row[LONGEST + 1];
    for (unsigned i = 0; i <= length; i++)
        row[i] = i;
    for (; *b; b++) {
        unsigned diagonal = row[0]++;
        for (unsigned i = 1; i <= length; i++) {
            unsigned replaced = diagonal + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(*b));
            unsigned inserted = MIN(row[i], row[i - 1]) + 1;
            diagonal = row[i];
            row[i] = MIN(replaced, inserted);
        }
    }
    return row[length];
}

const char *text_nearest(const char *name, const char *const *candidates) {
    const char *nearest = NULL;
    unsigned least = G_MAXUINT;
    for (; *candidates; candidates++) {
        /* A shortened name is nearer to its full form than the count of missing letters says. */
        unsigned distance = strlen(name) > 2 && strstr(*candidates, name) ? 1 : edit_distance(name, *candidates);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}
