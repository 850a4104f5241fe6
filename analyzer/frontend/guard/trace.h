/* What the preprocessor did in one parse: the files, and in order each include and each macro that the project defines
 * or uses. A layer keeps its trace as a summary, so that a unit on top of it can tell what it would have seen alone. */
#pragma once

#include "frontend/guard/mentions.h"
#include "frontend/protocol.h"
#include "support/path.h"

#include <clang-c/Index.h>

#define NO_FILE UINT32_MAX

typedef enum { EVENT_INCLUDE, EVENT_DEFINE, EVENT_UNDEFINE, EVENT_USE } EventKind;

/* Files are numbered through the system layer, the project layer and then the parse itself. What happens in a file
 * that is read again belongs to the file that reads it. */
typedef struct {
    const char *name; /* the header's, as spelled, or the macro's */
    uint32_t file, line;
    uint32_t target; /* the file that is included, or that holds the macro's definition; or NO_FILE */
    uint32_t time;   /* its place among the events of its parse, from 1 */
    uint8_t kind, nesting;
    bool is_angled;
    bool is_uncertain; /* an #undef that a condition may have skipped */
} Event;

typedef struct {
    const char *path; /* as in Location.path */
    uint64_t hash;
    const Event *events; /* in a summary: its own */
    uint32_t event_count;
    uint32_t end_time; /* of the first event after its end */
    uint32_t top_line; /* of the latest include in the main file that led to it */
    uint8_t nesting;   /* all that surrounds it */
    bool is_system, has_code, has_extern_c, leaves_packing;
    bool is_imported; /* it has no include guard, but its layer keeps it from being read again */
    bool is_leaky;    /* it changes what every later file means, by #undef or #pragma pack */
} TraceFile;

typedef struct {
    const TraceFile *files;
    uint32_t file_count;
    Mentions mentions;
} Summary;

extern const Layout summary_layout;

typedef struct {
    const Job *job;
    Arena *arena;
    CXTranslationUnit unit;
    GPtrArray *files;                       /* of TraceFile */
    uint32_t first_project_file, main_file; /* the parse's own files start with its main file */
    GArray *events;
    GHashTable *by_path, *by_handle; /* -> the file's number + 1 */
    PathResolver *paths;
    MentionsBuilder *mentions; /* when building a layer */
} Trace;

/* `layers` are those that the job names, or NULL. */
Trace *trace_new(const Job *job, CXTranslationUnit unit, const Summary *const layers[LAYER_COUNT], Arena *arena);
void trace_free(Trace *trace);

static inline TraceFile *trace_file(const Trace *trace, uint32_t number) {
    return trace->files->pdata[number];
}

/* As in Location.path. */
const char *trace_path_of(const Trace *trace, CXFile file);

/* Each gives NO_FILE for a file that is not in the trace. */
uint32_t trace_find(const Trace *trace, const char *path);
uint32_t trace_find_handle(const Trace *trace, CXFile file);

/* The image of a Summary, for a layer's trace. */
Blob trace_summarize(const Trace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)
