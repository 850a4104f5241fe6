/* Turns marks in a text into locations. */
#include "marked.h"

#include <string.h>

Report *report_on_marked(Arena *arena, const char *path, const char *marked, Finding *finding) {
    char *text = arena_alloc(arena, strlen(marked) + 1);
    size_t length = 0;
    uint32_t line = 1;
    uint32_t column = 1;
    for (; *marked; marked++) {
        Location *location = *marked == '`' ? &finding->location : &finding->origin.location;
        if (*marked != '`' && *marked != '@') {
            text[length++] = *marked;
            line += *marked == '\n';
            column = *marked == '\n' ? 1 : column + 1;
        } else if (location->line) {
            location->end_line = line;
            location->end_column = column;
        } else {
            location->path = path;
            location->line = line;
            location->column = column;
        }
    }
    finding->repair.at = finding->release.location = finding->location;
    Overlay overlay = {arena_printf(arena, "/project/%s", path), text, length};
    return report_new("/project", arena_copy(arena, &overlay, sizeof overlay), 1);
}
