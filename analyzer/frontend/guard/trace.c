#include "frontend/guard/trace.h"

#include "frontend/clang_string.h"
#include "project/outline.h"

static const Layout event_layout = LAYOUT(Event, TEXT_LINK(Event, name));
static const Layout file_layout =
    LAYOUT(TraceFile, TEXT_LINK(TraceFile, path), ARRAY_LINK(TraceFile, events, event_count, event_layout));
static const Layout mention_layout = FLAT_LAYOUT(Mention);

// clang-format off
const Layout summary_layout = LAYOUT(Summary,
    ARRAY_LINK(Summary, files, file_count, file_layout),
    ARRAY_LINK(Summary, mentions.buckets, mentions.bucket_count, u32_layout),
    ARRAY_LINK(Summary, mentions.items, mentions.count, mention_layout));
// clang-format on

/* One of the parse's own files. Whether it is a system header shows only at the first thing that happens in it. */
typedef struct {
    CXFile handle;
    bool is_read;
    const Outline *outline; /* NULL for a system header */
    uint32_t undefines_done;
    CXSourceRangeList *skipped; /* while it is open, once that is asked for */
    bool is_read_again;
    uint32_t reader, reader_line; /* of the latest such reading */
} OwnFile;

typedef struct {
    Trace *trace;
    GArray *own_files;
    GArray *open_files; /* numbers, outermost first */
    GHashTable *uses;   /* a hash of each file and macro that it has used */
} Recorder;

uint32_t trace_find(const Trace *trace, const char *path) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(trace->by_path, path)) - 1;
}

const char *trace_path_of(const Trace *trace, CXFile file) {
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(trace->by_handle, file)) - 1;
    if (number != NO_FILE)
        return trace_file(trace, number)->path;
    const char *name = take_string(trace->arena, clang_getFileName(file));
    return path_from_root(trace->job->root, path_resolver_find(trace->paths, "/", name));
}

uint32_t trace_find_handle(const Trace *trace, CXFile file) {
    if (!file)
        return NO_FILE;
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(trace->by_handle, file)) - 1;
    if (number == NO_FILE)
        number = trace_find(trace, trace_path_of(trace, file));
    if (number != NO_FILE)
        g_hash_table_insert(trace->by_handle, file, GUINT_TO_POINTER(number + 1));
    return number;
}

static uint32_t add_file(Trace *trace, const TraceFile *file) {
    g_ptr_array_add(trace->files, (void *)file);
    g_hash_table_insert(trace->by_path, (void *)file->path, GUINT_TO_POINTER(trace->files->len));
    return trace->files->len - 1;
}

static OwnFile *own_file(const Recorder *recorder, uint32_t number) {
    uint32_t first = recorder->trace->main_file;
    return number >= first ? &g_array_index(recorder->own_files, OwnFile, number - first) : NULL;
}

static void add_event(Recorder *recorder, Event event) {
    const OwnFile *file = own_file(recorder, event.file);
    if (file && file->is_read_again) {
        event.file = file->reader;
        event.line = event.kind == EVENT_INCLUDE ? file->reader_line : event.line;
    }
    event.time = recorder->trace->events->len + 1;
    g_array_append_val(recorder->trace->events, event);
}

/* ---- Files ---- */

static void take_outline(Recorder *recorder, uint32_t number, const Outline *outline) {
    TraceFile *file = trace_file(recorder->trace, number);
    own_file(recorder, number)->outline = outline;
    file->has_code = outline->has_code;
    file->has_extern_c = outline->has_extern_c;
    file->is_leaky = file->leaves_packing = outline->leaves_packing;
    /* Clang does not record __has_include. */
    for (const OutlineInclude *probe = outline->includes; probe < outline->includes + outline->include_count; probe++)
        if (probe->is_probe)
            add_event(recorder,
                      (Event){.name = probe->name, .file = number, .target = NO_FILE, .is_angled = probe->is_angled});
}

/* A project's file is hashed as Clang read it, since it may be changing. Asking Clang for a file's text takes a linear
 * search, which is too slow for the hundreds of system headers. */
static void read_file(Recorder *recorder, uint32_t number) {
    Trace *trace = recorder->trace;
    TraceFile *file = trace_file(trace, number);
    own_file(recorder, number)->is_read = true;
    g_autofree char *path = path_absolute(trace->job->root, file->path);
    g_autofree char *loaded = NULL;
    size_t size = 0;
    const char *text = NULL;
    if (!file->is_system || !g_path_is_absolute(file->path))
        text = clang_getFileContents(trace->unit, own_file(recorder, number)->handle, &size);
    else if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &loaded, &size, NULL))
        text = loaded;
    if (!text)
        return;
    file->hash = content_hash(text, size);
    if (!file->is_system)
        take_outline(recorder, number, outline_scan(trace->arena, text, size));
    if (trace->mentions && number != trace->main_file)
        mentions_add_file(trace->mentions, number, text, size);
}

static uint32_t add_own_file(Recorder *recorder, CXFile handle, TraceFile file) {
    Trace *trace = recorder->trace;
    file.path = trace_path_of(trace, handle);
    uint32_t number = add_file(trace, arena_copy(trace->arena, &file, sizeof file));
    g_hash_table_insert(trace->by_handle, handle, GUINT_TO_POINTER(number + 1));
    g_array_append_vals(recorder->own_files, &(OwnFile){.handle = handle}, 1);
    g_array_append_val(recorder->open_files, number);
    return number;
}

static bool is_skipped(const CXSourceRangeList *skipped, uint32_t line) {
    for (unsigned i = 0; i < skipped->count; i++) {
        unsigned first;
        unsigned last;
        clang_getFileLocation(clang_getRangeStart(skipped->ranges[i]), NULL, &first, NULL, NULL);
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, &last, NULL, NULL);
        if (first < line && line < last)
            return true;
    }
    return false;
}

/* Nor does it record #undef, and it tells which lines a condition skipped only for a file's first reading. */
static void add_undefines_before(Recorder *recorder, uint32_t number, uint32_t line) {
    OwnFile *file = own_file(recorder, number);
    for (; file && file->outline && file->undefines_done < file->outline->undefine_count; file->undefines_done++) {
        const OutlineUndefine *undefine = &file->outline->undefines[file->undefines_done];
        if (undefine->line >= line)
            return;
        bool is_decidable = undefine->is_conditional && !file->is_read_again;
        if (is_decidable && !file->skipped)
            file->skipped = clang_getSkippedRanges(recorder->trace->unit, file->handle);
        if (is_decidable && is_skipped(file->skipped, undefine->line))
            continue;
        add_event(recorder, (Event){.kind = EVENT_UNDEFINE,
                                    .name = undefine->name,
                                    .file = number,
                                    .target = NO_FILE,
                                    .is_uncertain = undefine->is_conditional && !is_decidable});
    }
}

static uint32_t innermost_file(const Recorder *recorder) {
    return g_array_index(recorder->open_files, uint32_t, recorder->open_files->len - 1);
}

static void close_file(Recorder *recorder) {
    uint32_t number = innermost_file(recorder);
    if (!own_file(recorder, number)->is_read)
        read_file(recorder, number);
    add_undefines_before(recorder, number, UINT32_MAX);
    g_clear_pointer(&own_file(recorder, number)->skipped, clang_disposeSourceRangeList);
    if (!own_file(recorder, number)->is_read_again)
        trace_file(recorder->trace, number)->end_time = recorder->trace->events->len + 1;
    g_array_set_size(recorder->open_files, recorder->open_files->len - 1);
}

/* 0 if the file is not open. */
static unsigned depth_of(const Recorder *recorder, uint32_t number) {
    unsigned depth = recorder->open_files->len;
    while (depth && g_array_index(recorder->open_files, uint32_t, depth - 1) != number)
        depth--;
    return depth;
}

static uint32_t top_line_of(const Trace *trace, const Event *include) {
    uint32_t line = trace_file(trace, include->file)->top_line;
    return line ? line : include->line;
}

static void reopen_if_unguarded(Recorder *recorder, const Event *include) {
    OwnFile *file = include->target == NO_FILE ? NULL : own_file(recorder, include->target);
    if (!file || !file->outline || file->outline->has_guard || depth_of(recorder, include->target) ||
        trace_file(recorder->trace, include->target)->is_imported)
        return;
    file->is_read_again = true;
    trace_file(recorder->trace, include->target)->top_line = top_line_of(recorder->trace, include);
    file->reader = include->file;
    file->reader_line = include->line;
    file->undefines_done = 0;
    g_array_append_val(recorder->open_files, include->target);
}

/* Something happens in this file, so those that it included have ended. */
static void return_to(Recorder *recorder, uint32_t number) {
    unsigned depth = depth_of(recorder, number);
    while (depth && recorder->open_files->len > depth)
        close_file(recorder);
}

/* ---- Events ---- */

static const OutlineInclude *find_directive(const OwnFile *file, uint32_t line) {
    for (uint32_t i = 0; file && file->outline && i < file->outline->include_count; i++)
        if (file->outline->includes[i].line == line)
            return &file->outline->includes[i];
    return NULL;
}

static void record_include(Recorder *recorder, CXCursor cursor, Event event) {
    Trace *trace = recorder->trace;
    const OutlineInclude *directive = find_directive(own_file(recorder, event.file), event.line);
    if (event.file < trace->main_file)
        event.file = innermost_file(recorder);
    const TraceFile *includer = trace_file(trace, event.file);
    event.is_angled = directive ? directive->is_angled : includer->is_system && g_path_is_absolute(includer->path);
    event.nesting = directive ? directive->nesting : 0;
    if (!trace->job->flags.is_cxx)
        event.nesting &= ~NESTED_IN_EXTERN_C;
    CXFile included = clang_getIncludedFile(cursor);
    event.target = trace_find_handle(trace, included);
    if (included && event.target == NO_FILE)
        event.target = add_own_file(recorder, included,
                                    (TraceFile){.top_line = top_line_of(trace, &event),
                                                .nesting = includer->nesting | event.nesting,
                                                .is_system = includer->is_system});
    if (directive && directive->is_import && event.target != NO_FILE && event.target >= trace->main_file)
        trace_file(trace, event.target)->is_imported = true;
    add_event(recorder, event);
    reopen_if_unguarded(recorder, &g_array_index(trace->events, Event, trace->events->len - 1));
}

static void record_macro(Recorder *recorder, CXCursor cursor, Event event) {
    Trace *trace = recorder->trace;
    if (event.kind == EVENT_USE) {
        if (!g_hash_table_add(recorder->uses, hash_key(hash_text(event.file, event.name))))
            return;
        CXFile definer;
        clang_getFileLocation(clang_getCursorLocation(clang_getCursorReferenced(cursor)), &definer, NULL, NULL, NULL);
        event.target = trace_find_handle(trace, definer);
    } else {
        event.target = event.file;
    }
    add_event(recorder, event);
}

static enum CXChildVisitResult record(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Recorder *recorder = data;
    Trace *trace = recorder->trace;
    if (!clang_isPreprocessing(cursor.kind))
        return CXChildVisit_Break; /* they all come before the declarations */
    bool is_include = cursor.kind == CXCursor_InclusionDirective;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    bool is_system = clang_Location_isInSystemHeader(location);
    OwnFile *innermost = own_file(recorder, innermost_file(recorder));
    if (is_system && !is_include && innermost->is_read)
        return CXChildVisit_Continue;

    CXFile handle;
    Event event = {.target = NO_FILE};
    clang_getFileLocation(location, &handle, &event.line, NULL, NULL);
    if (!handle && !is_include)
        return CXChildVisit_Continue;
    event.file = handle ? trace_find_handle(trace, handle) : trace->main_file; /* -include has no file */
    if (event.file == NO_FILE)
        return CXChildVisit_Continue;
    event.line = handle ? event.line : 0;
    return_to(recorder, event.file);
    if (event.file >= trace->main_file && !own_file(recorder, event.file)->is_read) {
        trace_file(trace, event.file)->is_system = is_system;
        read_file(recorder, event.file);
    }
    add_undefines_before(recorder, event.file, event.line);
    bool has_layers = !trace->job->path || trace->main_file > 0;
    if (!is_include && (is_system || !has_layers || event.file < trace->main_file))
        return CXChildVisit_Continue;
    event.name = take_string(trace->arena, clang_getCursorSpelling(cursor));
    if (is_include) {
        record_include(recorder, cursor, event);
    } else {
        event.kind = cursor.kind == CXCursor_MacroDefinition ? EVENT_DEFINE : EVENT_USE;
        record_macro(recorder, cursor, event);
    }
    return CXChildVisit_Continue;
}

/* A file leaks if it leaves another file's macro undefined. */
static void mark_leaky_files(const Trace *trace) {
    g_autoptr(GHashTable) definers = g_hash_table_new(g_str_hash, g_str_equal); /* macro -> Event */
    g_autoptr(GHashTable) removers = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < trace->events->len; i++) {
        Event *event = &g_array_index(trace->events, Event, i);
        const Event *definer = g_hash_table_lookup(definers, event->name);
        if (event->kind == EVENT_DEFINE || (event->kind == EVENT_USE && !definer)) {
            g_hash_table_insert(definers, (void *)event->name, event);
            g_hash_table_remove(removers, event->name);
        } else if (event->kind == EVENT_UNDEFINE && definer &&
                   (definer->kind == EVENT_USE || definer->file != event->file)) {
            g_hash_table_insert(removers, (void *)event->name, trace_file(trace, event->file));
        }
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, removers);
    for (void *file; g_hash_table_iter_next(&iterator, NULL, &file);)
        ((TraceFile *)file)->is_leaky = true;
}

static void record_parse(Trace *trace) {
    g_autoptr(GArray) own_files = g_array_new(FALSE, FALSE, sizeof(OwnFile));
    g_autoptr(GArray) open_files = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    Recorder recorder = {trace, own_files, open_files, uses};
    const char *main_name = take_string(trace->arena, clang_getTranslationUnitSpelling(trace->unit));
    read_file(&recorder, add_own_file(&recorder, clang_getFile(trace->unit, main_name), (TraceFile){0}));
    clang_visitChildren(clang_getTranslationUnitCursor(trace->unit), record, &recorder);
    while (open_files->len)
        close_file(&recorder);
    if (!trace->job->path)
        mark_leaky_files(trace);
}

static void add_layer(Trace *trace, const Summary *layer) {
    for (uint32_t i = 0; layer && i < layer->file_count; i++)
        add_file(trace, &layer->files[i]);
}

Trace *trace_new(const Job *job, CXTranslationUnit unit, const Summary *const layers[LAYER_COUNT], Arena *arena) {
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.job = job,
                     .arena = arena,
                     .unit = unit,
                     .files = g_ptr_array_new(),
                     .events = g_array_new(FALSE, FALSE, sizeof(Event)),
                     .by_path = g_hash_table_new(g_str_hash, g_str_equal),
                     .by_handle = g_hash_table_new(NULL, NULL),
                     .paths = path_resolver_new(arena),
                     .mentions = job->path ? NULL : mentions_builder_new()};
    add_layer(trace, layers[SYSTEM_LAYER]);
    trace->first_project_file = trace->files->len;
    add_layer(trace, layers[PROJECT_LAYER]);
    trace->main_file = trace->files->len;
    record_parse(trace);
    return trace;
}

void trace_free(Trace *trace) {
    g_ptr_array_unref(trace->files);
    g_array_unref(trace->events);
    g_hash_table_unref(trace->by_path);
    g_hash_table_unref(trace->by_handle);
    path_resolver_free(trace->paths);
    g_clear_pointer(&trace->mentions, mentions_builder_free);
    g_free(trace);
}

static int by_file(const void *left, const void *right) {
    uint32_t left_file = ((const Event *)left)->file;
    uint32_t right_file = ((const Event *)right)->file;
    return (left_file > right_file) - (left_file < right_file);
}

Blob trace_summarize(const Trace *trace) {
    uint32_t count = trace->files->len - trace->main_file;
    TraceFile *files = ARENA_NEW(trace->arena, TraceFile, count);
    for (uint32_t i = 0; i < count; i++)
        files[i] = *trace_file(trace, trace->main_file + i);
    g_autoptr(GArray) events = g_array_copy(trace->events);
    g_array_sort(events, by_file); /* stable */
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = &g_array_index(events, Event, i);
        TraceFile *file = &files[event->file - trace->main_file];
        if (!file->event_count++)
            file->events = event;
    }
    return image_write(&summary_layout, &(Summary){files, count, mentions_built(trace->mentions)});
}
