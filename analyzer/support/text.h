/* Showing text that came from users: file names, source lines, misspelt names. */
#pragma once

#include <glib.h>
#include <string.h>

/* Appends valid UTF-8 that a terminal shows as it stands: control characters (newline and tab too), direction
 * overrides and invalid bytes become escapes such as \x1b. A negative length means up to the NUL. */
void text_append_visible(GString *out, const char *text, gssize length);
void text_append_visible_printf(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The length of the UTF-8 byte order mark that a text starts with, or 0. */
static inline size_t text_mark_length(const char *text, size_t length) {
    return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* The name in a NULL-terminated, non-empty list that takes the fewest edits to reach from `name`. */
const char *text_nearest(const char *name, const char *const *candidates);

/* "s" unless `count` is 1. */
static inline const char *plural(unsigned count) {
    return count == 1 ? "" : "s";
}
