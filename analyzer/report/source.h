/* The text of the files that findings point into, read once and on demand. */
#pragma once

#include "analysis.h"
#include "report/scanner.h"

typedef struct {
    const char *path; /* as in Location.path */
    const char *text; /* NUL-terminated, but may hold other NULs and any encoding */
    size_t length;
    const size_t *line_starts; /* lines end at LF, CRLF or a lone CR, as Clang counts them */
    uint32_t line_count;
    Tokens code, comments;
} Source;

typedef struct Sources Sources;

/* Overlays stand in for the files on disk, and must outlive the result. */
Sources *sources_new(const char *root, const Overlay *overlays, unsigned overlay_count);
void sources_free(Sources *sources);
/* NULL if `path` is NULL or cannot be read. */
const Source *sources_get(Sources *sources, const char *path);
/* The file of a location; NULL if that has no line. */
const Source *sources_at(Sources *sources, const Location *location);

/* A line without its ending; empty if there is no such line. */
const char *source_line(const Source *source, uint32_t line, size_t *length);
/* The offset of a byte column, kept within its line. */
size_t source_offset(const Source *source, uint32_t line, uint32_t column);
/* The line that holds an offset. */
uint32_t source_line_at(const Source *source, size_t offset);
/* The bytes that a location covers; its first line without the indentation if it has no columns. */
void source_span(const Source *source, const Location *location, size_t *start, size_t *end);
/* A byte column in UTF-16 units, from 1. A byte order mark counts for nothing, an invalid byte for one. */
uint32_t source_utf16_column(const Source *source, uint32_t line, uint32_t column);
/* The byte column of an offset. */
uint32_t source_column_at(const Source *source, size_t offset);
/* The file's own line ending. */
const char *source_newline(const Source *source);
/* The blanks that a line starts with. */
const char *source_indentation(const Source *source, uint32_t line, Arena *arena);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)
