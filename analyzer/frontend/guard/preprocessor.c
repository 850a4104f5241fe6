/* The guards on the preprocessor. */
#include "frontend/guard/guard.h"

#include "project/outline.h"

/* The macros that a layer's file spells, and that exist now but did not when it was compiled. */
typedef struct {
    int count;
    const char *latest;
} Change;

typedef struct {
    Guard *guard;
    uint32_t visit_count;
    Change *changes;       /* by file */
    GHashTable *defined;   /* macro -> the Event that defines it */
    GHashTable *undefined; /* macro -> the file that undefines it + 1 */
} Replay;

void guard_object(Guard *guard, uint32_t file, const char *format, ...) {
    Verdict verdict = file < guard->trace->first_project_file ? VERDICT_DROP_LAYERS : VERDICT_DROP_PROJECT_LAYER;
    if (guard->verdict == VERDICT_DROP_LAYERS || guard->verdict == verdict)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    guard->verdict = verdict;
    guard->reason = arena_printf(guard->trace->arena, "%s: %s", trace_file(guard->trace, file)->path, reason);
}

bool guard_sees_in_library(const Guard *guard, const char *name) {
    for (LayerKind kind = 0; kind < LAYER_COUNT; kind++) {
        const Mentions *mentions = guard->layers[kind] ? &guard->layers[kind]->mentions : NULL;
        for (const Mention *at = mentions ? mentions_first(mentions, name) : NULL; at; at = mentions_next(mentions, at))
            if (guard->visits[at->file].order && trace_file(guard->trace, at->file)->is_system)
                return true;
    }
    return false;
}

/* C++ compilers on Linux predefine _GNU_SOURCE, which asks for all that these do. */
static bool is_implied_feature(const Guard *guard, const char *name) {
    static const char *const names[] = {"_REENTRANT", "_THREAD_SAFE", "_XOPEN_SOURCE_EXTENDED", "_FILE_OFFSET_BITS",
                                        NULL};
    if (!guard->trace->job->flags.is_cxx || name[0] != '_')
        return false;
    return g_str_has_suffix(name, "_SOURCE") || g_strv_contains(names, name) ||
           (g_str_has_prefix(name, "__STDC_") && g_str_has_suffix(name, "_MACROS"));
}

/* In a standard header these stand only in bodies, which are never read. Old configuration headers define `for`. */
static bool is_statement_keyword(const char *name) {
    return g_strv_contains((const char *const[]){"for", "while", "do", "switch", "goto", NULL}, name);
}

/* The project layer's files that ended before the definition did not see the macro. */
static void count_changes(Replay *replay, const Event *definition, int step) {
    const Guard *guard = replay->guard;
    const char *name = definition->name;
    uint32_t time = definition->time && definition->file >= guard->trace->main_file ? UINT32_MAX : definition->time;
    bool is_implied = is_implied_feature(guard, name) || is_statement_keyword(name);
    for (LayerKind kind = 0; kind < LAYER_COUNT; kind++) {
        const Mentions *mentions = guard->layers[kind] ? &guard->layers[kind]->mentions : NULL;
        for (const Mention *at = mentions ? mentions_first(mentions, name) : NULL; at;
             at = mentions_next(mentions, at)) {
            const TraceFile *file = trace_file(guard->trace, at->file);
            if ((is_implied && file->is_system) || (kind == PROJECT_LAYER && file->end_time > time))
                continue;
            replay->changes[at->file].count += step;
            if (step > 0)
                replay->changes[at->file].latest = name;
        }
    }
}

static void forget(Replay *replay, const char *name) {
    void *definition;
    if (g_hash_table_steal_extended(replay->defined, name, NULL, &definition))
        count_changes(replay, definition, -1);
}

static void define(Replay *replay, const Event *event) {
    const Event *current = g_hash_table_lookup(replay->defined, event->name);
    bool was_undefined = g_hash_table_remove(replay->undefined, event->name);
    /* A config.h without an include guard repeats itself. */
    if (current && !was_undefined && current->target == event->target && current->line == event->line)
        return;
    forget(replay, event->name);
    g_hash_table_insert(replay->defined, (void *)event->name, (void *)event);
    count_changes(replay, event, 1);
}

static bool sees_definition(const Replay *replay, const Event *use) {
    const Guard *guard = replay->guard;
    bool is_visited = guard->visits[use->target].order;
    /* Several standard headers may define one macro, and the layer remembers only the first. */
    if (trace_file(guard->trace, use->target)->is_system)
        return is_visited || guard_sees_in_library(guard, use->name);
    return is_visited && g_hash_table_contains(replay->defined, use->name);
}

static void use(Replay *replay, const Event *event) {
    Guard *guard = replay->guard;
    const Trace *trace = guard->trace;
    void *undefiner = g_hash_table_lookup(replay->undefined, event->name);
    if (event->file < trace->main_file && undefiner && GPOINTER_TO_UINT(undefiner) != event->file + 1)
        guard_object(guard, event->file, "uses %s, which this unit undefines first", event->name);
    if (event->target < trace->main_file && !is_implied_feature(guard, event->name) && !sees_definition(replay, event))
        guard_object(guard, event->target, "defines %s, which %s uses without including it", event->name,
                     trace_file(trace, event->file)->path);
}

static void replay_event(Replay *replay, const Event *event);

static void include(Replay *replay, const Event *event) {
    Guard *guard = replay->guard;
    const Trace *trace = guard->trace;
    if (event->target == NO_FILE)
        return;
    const TraceFile *file = trace_file(trace, event->target);
    if (guard->visits[event->target].order) {
        if (file->is_imported && event->target < trace->main_file)
            guard_object(guard, event->target, "is included twice, and has no include guard");
        return;
    }
    uint8_t nesting = guard->visits[event->file].nesting | event->nesting;
    guard->visits[event->target] = (Visit){++replay->visit_count, event->file, event->line, nesting};
    if (file->leaves_packing && trace->main_file > trace->first_project_file)
        guard_object(guard, event->target, "leaves a #pragma pack in force");
    if (event->target >= trace->main_file)
        return;
    if (replay->changes[event->target].count)
        guard_object(guard, event->target, "spells %s, which this unit defines first",
                     replay->changes[event->target].latest);
    if (file->has_code &&
        (nesting ^ file->nesting) & (NESTED_OTHERWISE | (file->has_extern_c ? 0 : NESTED_IN_EXTERN_C)))
        guard_object(guard, event->target, "is included inside braces or a #pragma pack");
    for (uint32_t i = 0; i < file->event_count; i++)
        replay_event(replay, &file->events[i]);
}

static void replay_event(Replay *replay, const Event *event) {
    switch ((EventKind)event->kind) {
    case EVENT_INCLUDE:
        include(replay, event);
        break;
    case EVENT_DEFINE:
        define(replay, event);
        break;
    case EVENT_UNDEFINE:
        if (!event->is_uncertain)
            forget(replay, event->name);
        g_hash_table_insert(replay->undefined, (void *)event->name, GUINT_TO_POINTER(event->file + 1));
        break;
    case EVENT_USE:
        use(replay, event);
        break;
    }
}

/* The system layer was built without the project's -D flags. They come before all events, at time 0. */
static void define_from_flags(Replay *replay) {
    const Trace *trace = replay->guard->trace;
    Words arguments = trace->job->flags.project_arguments;
    for (uint32_t i = 0; i + 1 < arguments.count; i += 2) {
        char *name = arena_strdup(trace->arena, arguments.items[i + 1]);
        name[strcspn(name, "=(")] = '\0';
        Event event = {.name = name, .target = NO_FILE};
        if (strcmp(arguments.items[i], "-D") == 0)
            define(replay, arena_copy(trace->arena, &event, sizeof event));
    }
}

Guard guard_check_trace(const Trace *trace, const Summary *const layers[LAYER_COUNT]) {
    Guard guard = {.trace = trace, .layers = layers, .visits = ARENA_NEW(trace->arena, Visit, trace->files->len)};
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) undefined = g_hash_table_new(g_str_hash, g_str_equal);
    Replay replay = {&guard, 1, ARENA_NEW(trace->arena, Change, trace->files->len), defined, undefined};
    guard.visits[trace->main_file] = (Visit){.order = 1, .includer = NO_FILE};
    define_from_flags(&replay);
    for (unsigned i = 0; i < trace->events->len; i++)
        replay_event(&replay, &g_array_index(trace->events, Event, i));
    for (uint32_t file = trace->first_project_file; file < trace->main_file; file++) {
        if (trace_file(trace, file)->is_leaky && !guard.visits[file].order)
            guard_object(&guard, file, "has an #undef or a #pragma pack that this unit does not see");
        if (strcmp(trace_file(trace, file)->path, trace_file(trace, trace->main_file)->path) == 0)
            guard_object(&guard, file, "is the unit itself");
    }
    return guard;
}
