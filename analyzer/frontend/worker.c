#include "frontend/worker.h"

#include "frontend/errors.h"
#include "frontend/guard/guard.h"
#include "frontend/invocation.h"
#include "frontend/lower/lower.h"
#include "frontend/parse.h"
#include "ir/format.h"
#include "project/config.h"

#include <dlfcn.h>
#include <unistd.h>

/* What lasts from job to job. */
typedef struct {
    CXIndex index;
    Blob summaries[LAYER_COUNT], shared_ir; /* opened */
    IrIndex *shared_index;
} Worker;

typedef struct {
    const Worker *worker;
    const Job *job;
    Arena *arena;
    const Summary *layers[LAYER_COUNT];
    const IrUnit *shared; /* the project layer's IR, or NULL */
    Parse parse;
    Guard guard;
    GArray *borrowed;
    GHashTable *borrowed_set;
    Reply reply;
    Message message;
} Run;

/* ---- The manifest ---- */

static void add_lookup(GArray *lookups, GHashTable *known, const Run *run, const Event *event) {
    const Trace *trace = run->guard.trace;
    if (event->kind != EVENT_INCLUDE)
        return;
    g_autofree char *folder = event->is_angled ? NULL : g_path_get_dirname(trace_file(trace, event->file)->path);
    if (g_hash_table_add(known, hash_key(hash_text(hash_text(0, folder), event->name))))
        g_array_append_vals(lookups, &(Lookup){arena_strdup(run->arena, folder), event->name, 0}, 1);
}

static void list_lookups(const Run *run, Manifest *manifest) {
    const Trace *trace = run->guard.trace;
    g_autoptr(GArray) lookups = g_array_new(FALSE, FALSE, sizeof(Lookup));
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < trace->events->len; i++)
        add_lookup(lookups, known, run, &g_array_index(trace->events, Event, i));
    for (uint32_t number = trace->first_project_file; number < trace->main_file; number++) {
        const TraceFile *file = trace_file(trace, number);
        for (uint32_t i = 0; i < file->event_count && run->guard.visits[number].order; i++)
            add_lookup(lookups, known, run, &file->events[i]);
    }
    manifest->lookups = arena_copy(run->arena, lookups->data, lookups->len * sizeof(Lookup));
    manifest->lookup_count = lookups->len;
}

static void list_dependencies(const Run *run, const IrUnit *unit, Manifest *manifest) {
    const Trace *trace = run->guard.trace;
    bool *is_recorded = ARENA_NEW(run->arena, bool, trace->files->len);
    for (uint32_t i = 0; unit && i < unit->file_count; i++) {
        uint32_t number = trace_find(trace, unit->files[i].path);
        if (number != NO_FILE)
            is_recorded[number] = true;
    }
    Dependency *dependencies = ARENA_NEW(run->arena, Dependency, trace->files->len);
    for (uint32_t number = trace->first_project_file; number < trace->files->len; number++) {
        const TraceFile *file = trace_file(trace, number);
        bool is_seen = number >= trace->main_file || run->guard.visits[number].order;
        if ((is_seen || is_recorded[number]) && (run->job->path || number != trace->main_file))
            dependencies[manifest->dependency_count++] = (Dependency){file->path, file->hash, file->is_system, is_seen};
    }
    manifest->dependencies = dependencies;
}

static void finish(Run *run, const IrUnit *unit) {
    Manifest *manifest = ARENA_NEW(run->arena, Manifest, 1);
    if (run->guard.trace) {
        list_dependencies(run, unit, manifest);
        list_lookups(run, manifest);
    }
    manifest->borrowed = (const IrKey *)run->borrowed->data;
    manifest->borrowed_count = run->borrowed->len;
    memcpy(manifest->layers, run->job->layers, sizeof manifest->layers);
    manifest->trouble = run->parse.trouble;
    manifest->remark = run->parse.remark;
    manifest->flags_hash =
        run->job->path || run->job->builds == PROJECT_LAYER ? run->job->flags.hash : run->job->flags.system_hash;
    manifest->has_library_bodies = !run->job->skips_bodies;
    if (unit) {
        Blob ir = run->message.parts[PART_IR] = image_write(&ir_unit_layout, unit);
        manifest->ir_hash = content_hash(ir.data, ir.size);
    }
    run->reply = (Reply){.verdict = VERDICT_DONE, .manifest = manifest};
}

/* ---- Lowering ---- */

static bool is_shared(IrKey key, void *data) {
    Run *run = data;
    const IrIndex *index = run->worker->shared_index;
    const IrFunction *function = ir_index_function(index, key);
    const IrGlobal *global = ir_index_global(index, key);
    if (!ir_index_type(index, key) && !(function && function->body) && !(global && global->flags & IR_GLOBAL_DEFINED))
        return false;
    if (g_hash_table_add(run->borrowed_set, hash_key(key)))
        g_array_append_val(run->borrowed, key);
    return true;
}

static const char *path_of(CXFile file, void *run) {
    return trace_path_of(((const Run *)run)->guard.trace, file);
}

static bool has_exceptions(Words arguments) {
    bool are_on = true;
    for (uint32_t i = 0; i < arguments.count; i++)
        if (g_str_has_suffix(arguments.items[i], "exceptions") && g_str_has_prefix(arguments.items[i], "-f"))
            are_on = !g_str_has_prefix(arguments.items[i], "-fno-");
    return are_on;
}

static void lower_and_finish(Run *run) {
    const Job *job = run->job;
    LowerOptions options = {.path_of = path_of,
                            .no_exceptions = !job->flags.is_cxx || !has_exceptions(job->flags.system_arguments),
                            .is_known = run->shared ? is_shared : NULL,
                            .data = run};
    LowerResult lowered = lower_unit(run->parse.unit, &options);
    if (job->path && run->guard.trace->main_file)
        guard_check_ir(&run->guard, lowered.unit, run->shared, run->worker->shared_index, run->borrowed);
    if (run->shared)
        guard_check_templates(&run->guard, run->shared);
    if (lowered.refusal && !run->parse.trouble.cause)
        run->parse.trouble = (Trouble){.cause = arena_strdup(run->arena, lowered.refusal),
                                       .advice = "split the function, or exclude the file in " CONFIG_FILE_NAME};
    if (lowered.needs_library_bodies && job->skips_bodies && job->layers[SYSTEM_LAYER])
        run->reply = (Reply){.verdict = VERDICT_NEEDS_LIBRARY_BODIES,
                             .reason = "the standard library may instantiate more of the project's templates"};
    else if (job->path && run->guard.verdict != VERDICT_DONE)
        run->reply = (Reply){.verdict = run->guard.verdict, .reason = run->guard.reason};
    else if (!job->path && lowered.refusal)
        run->reply = (Reply){.verdict = VERDICT_BAD_HEADERS, .reason = run->parse.trouble.cause};
    else
        finish(run, lowered.unit);
    arena_free(lowered.unit->arena);
}

/* ---- Jobs ---- */

static void parse_source(Run *run) {
    const Job *job = run->job;
    const Parse *parse = &run->parse;
    bool has_layers = job->layers[SYSTEM_LAYER] || job->layers[PROJECT_LAYER];
    bool has_doubtful_errors = parse->trouble.cause && !(parse->unit && (parse->lacks_header || job->trusts_errors));
    if (has_layers && has_doubtful_errors)
        run->reply = (Reply){.verdict = job->layers[PROJECT_LAYER] ? VERDICT_DROP_PROJECT_LAYER : VERDICT_DROP_LAYERS,
                             .reason = parse->trouble.cause};
    else if (!parse->unit)
        finish(run, NULL);
    else if (run->guard.verdict != VERDICT_DONE)
        run->reply = (Reply){.verdict = run->guard.verdict, .reason = run->guard.reason};
    else
        lower_and_finish(run);
}

static void blame_header(CXDiagnostic error, CXFile file, unsigned line, void *data) {
    (void)error;
    Run *run = data;
    const Trace *trace = run->guard.trace;
    uint32_t number = trace_find_handle(trace, file);
    if (number == NO_FILE || number < trace->main_file)
        return;
    uint32_t header =
        ((number == trace->main_file ? line : trace_file(trace, number)->top_line) - 1) / LINES_PER_LAYER_HEADER;
    uint32_t *culprits = (uint32_t *)run->reply.culprits;
    uint32_t count = run->reply.culprit_count;
    if (header < run->job->headers.count && (!count || header > culprits[count - 1]))
        culprits[run->reply.culprit_count++] = header;
}

/* Clang saves to a temporary file beside the name that it is given, except that "-" is standard output. */
static bool save_layer(const Run *run, int descriptor) {
    return dup2(descriptor, STDOUT_FILENO) >= 0 &&
           clang_saveTranslationUnit(run->parse.unit, "-", CXSaveTranslationUnit_None) == CXSaveError_None;
}

/* The end of the layer waits in the buffer of llvm::outs(), which the C API cannot flush. Where LLVM does not export
 * the way to, the worker exits instead, and the next job pays for loading libclang again. */
static bool flush_layer(void) {
    void *(*outs)(void) = dlsym(RTLD_DEFAULT, "_ZN4llvm4outsEv");
    void (*flush)(void *stream) = dlsym(RTLD_DEFAULT, "_ZN4llvm11raw_ostream14flush_nonemptyEv");
    if (outs && flush)
        flush(outs());
    return outs && flush;
}

static void build_layer(Run *run, int descriptor) {
    if (run->parse.trouble.cause) {
        run->reply = (Reply){.verdict = VERDICT_BAD_HEADERS,
                             .reason = run->parse.trouble.cause,
                             .culprits = ARENA_NEW(run->arena, uint32_t, run->job->headers.count)};
        if (run->parse.unit)
            errors_visit(run->parse.unit, blame_header, run);
        return;
    }
    if (run->job->builds == PROJECT_LAYER)
        lower_and_finish(run);
    else
        finish(run, NULL);
    if (run->reply.verdict != VERDICT_DONE)
        return;
    run->message.parts[PART_SUMMARY] = trace_summarize(run->guard.trace);
    if (!save_layer(run, descriptor))
        run->reply = (Reply){.verdict = VERDICT_BAD_HEADERS, .reason = "Clang could not save the layer"};
    run->reply.is_last = !flush_layer() || run->reply.verdict != VERDICT_DONE;
}

static bool replace_image(Blob *kept, Blob *received, const Layout *layout) {
    if (!received->size)
        return false;
    blob_clear(kept);
    *kept = *received;
    *received = (Blob){0};
    if (!image_open(layout, *kept))
        g_error("a layer's image is damaged");
    return true;
}

static void take_layers(Worker *worker, Message *request, Run *run) {
    if (replace_image(&worker->shared_ir, &request->parts[PART_PROJECT_IR], &ir_unit_layout)) {
        g_clear_pointer(&worker->shared_index, ir_index_free);
        worker->shared_index = ir_index_new((const IrUnit *)worker->shared_ir.data);
    }
    const int *descriptor = request->descriptors;
    for (LayerKind kind = 0; kind < LAYER_COUNT; kind++) {
        if (!run->job->layers[kind])
            continue;
        replace_image(&worker->summaries[kind], &request->parts[PART_SYSTEM_SUMMARY + kind], &summary_layout);
        run->layers[kind] = (const Summary *)worker->summaries[kind].data;
        dup2(*descriptor++, FIRST_LAYER_DESCRIPTOR + (int)kind);
    }
    run->shared = run->layers[PROJECT_LAYER] ? (const IrUnit *)worker->shared_ir.data : NULL;
}

/* False when the worker is to exit. */
static bool serve_one(Worker *worker, int socket) {
    g_auto(Message) request = {0};
    const Job *job = message_receive(socket, &request) ? image_open(&job_layout, request.parts[PART_JOB]) : NULL;
    if (!job)
        return false;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) borrowed = g_array_new(FALSE, FALSE, sizeof(IrKey));
    g_autoptr(GHashTable) borrowed_set = g_hash_table_new(NULL, NULL);
    Run run = {.worker = worker, .job = job, .arena = arena, .borrowed = borrowed, .borrowed_set = borrowed_set};
    take_layers(worker, &request, &run);
    run.parse = parse_job(worker->index, job, arena);
    g_autoptr(Trace) trace = run.parse.unit ? trace_new(job, run.parse.unit, run.layers, arena) : NULL;
    if (trace)
        run.guard = guard_check_trace(trace, run.layers);
    if (job->path)
        parse_source(&run);
    else
        build_layer(&run, request.descriptors[request.descriptor_count - 1]);
    run.message.parts[PART_REPLY] = image_write(&reply_layout, &run.reply);
    bool goes_on = message_send(socket, &run.message) && !run.reply.is_last;
    message_clear(&run.message);
    if (goes_on)
        clang_disposeTranslationUnit(run.parse.unit);
    return goes_on;
}

void worker_serve(int socket) {
    /* Leaving out the declarations of precompiled headers is also what makes a unit list its instantiations. */
    Worker worker = {.index = clang_createIndex(1, 0)};
    while (serve_one(&worker, socket))
        continue;
}
