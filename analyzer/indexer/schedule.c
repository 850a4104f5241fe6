/* Runs each round: finds or builds its layers, parses its units, and passes on those that a guard objects to. */
#include "indexer/schedule.h"

#include "indexer/round.h"

#include <stdio.h>

enum {
    MIN_UNITS_FOR_LAYER = 3,
    MIN_UNITS_TO_FOLLOW = 4,
    MAX_BUILD_ATTEMPTS = 3,
    MAX_REJECTIONS = 2,               /* then a unit does without a project layer */
    MAX_MISSING_STANDARD_HEADERS = 2, /* parsing a few along with a unit is quicker than a new layer */
};

static Words words_of(const GPtrArray *array) {
    return (Words){(const char *const *)array->pdata, array->len};
}

static void explain(const Round *round, const char *subject, const char *event, const char *reason) {
    if (round->is_verbose)
        fprintf(stderr, "allocmatch: debug: %s: %s: %s\n", subject, event, reason);
}

/* ---- Finding or building layers ---- */

static void queue_build(Round *round, Build *build) {
    if (!build->attempts++)
        g_ptr_array_extend(build->headers, build->requested, NULL, NULL);
    g_queue_push_head(&round->tasks, build);
}

static void queue_units(Round *round, Batch *batch) {
    for (unsigned i = 0; i < batch->units->len; i++) {
        UnitTask *task = ARENA_NEW(round->indexer->arena, UnitTask, 1);
        *task = (UnitTask){TASK_UNIT, batch->units->pdata[i], batch};
        g_queue_push_tail(&round->tasks, task);
    }
}

static void prepare_batch(Round *round, Batch *batch) {
    Indexer *indexer = round->indexer;
    Build *build = &batch->build;
    const Layer *system = batch->group->build.layer;
    if (system && store_system_layer_fits(indexer->store, system->data.id, build->flags))
        batch->system_layer = system;
    else if (system)
        explain(round, "system layer", "not used", "an include folder hides one of its headers");
    uint64_t base = batch->system_layer ? batch->system_layer->data.id : 0;
    if (round->rejections == MAX_REJECTIONS)
        g_ptr_array_set_size(build->requested, 0);
    if (build->requested->len)
        build->layer = layers_find(indexer->layers, build->slot, build->flags, base);
    /* The same units would only get the layer again that they have rejected. */
    bool is_new = !round->rejections || batch->units->len < ((const Unit *)batch->units->pdata[0])->batch_size;
    bool is_large = batch->units->len >= MIN_UNITS_FOR_LAYER && is_new;
    bool is_unfit =
        build->layer && is_large && layer_count_missing(build->layer, build->requested) * 4 > build->requested->len;
    if (build->requested->len && (is_unfit || (!build->layer && (is_large || batch->has_edits))))
        queue_build(round, build);
    else
        queue_units(round, batch);
}

static void release_waiting(Round *round, Group *group) {
    group->is_ready = true;
    for (unsigned i = 0; i < group->waiting->len; i++)
        prepare_batch(round, group->waiting->pdata[i]);
    g_ptr_array_set_size(group->waiting, 0);
}

/* A layer without bodies costs about one plain parse, so it pays from its second use, be that in the next run. */
static bool is_worth_a_layer(const Round *round, const Group *group) {
    bool is_used_again = group->unit_count > 1 || round->indexer->store->cache;
    return group->unit_count >= MIN_UNITS_FOR_LAYER || group->has_edits ||
           (group->has_large_header && round->mode == MODE_SKIPPED_BODIES && is_used_again);
}

static void prepare_group(Round *round, Group *group) {
    Build *build = &group->build;
    group->is_started = true;
    if (build->requested->len)
        build->layer = layers_find(round->indexer->layers, build->slot, NULL, 0);
    unsigned missing = build->layer ? layer_count_missing(build->layer, build->requested) : build->requested->len;
    unsigned bearable = build->layer && group->unit_count < MIN_UNITS_FOR_LAYER ? MAX_MISSING_STANDARD_HEADERS : 0;
    if (missing <= bearable || round->rejections || !is_worth_a_layer(round, group)) {
        release_waiting(round, group);
        return;
    }
    /* The new layer replaces the old one, so it serves that one's units too. */
    for (uint32_t i = 0; build->layer && i < build->layer->record->requested.count; i++) {
        const char *header = build->layer->record->requested.items[i];
        if (!g_ptr_array_find_with_equal_func(build->requested, header, g_str_equal, NULL))
            g_ptr_array_add(build->requested, arena_strdup(round->indexer->arena, header));
    }
    queue_build(round, build);
}

static void start_batch(Round *round, Batch *batch) {
    Group *group = batch->group;
    round->running_batches++;
    batch->unfinished = batch->units->len;
    g_ptr_array_add(group->waiting, batch);
    if (!group->is_started)
        prepare_group(round, group);
    else if (group->is_ready)
        release_waiting(round, group);
}

/* ---- Running tasks ---- */

static void start_task(Round *round, TaskKind *task) {
    Indexer *indexer = round->indexer;
    Job job = {.root = indexer->project->root, .skips_bodies = round->mode == MODE_SKIPPED_BODIES};
    job.unsaved = files_edited(indexer->store->files, &job.unsaved_count);
    const Layer *layers[LAYER_COUNT] = {NULL, NULL};
    if (*task == TASK_UNIT) {
        const Unit *unit = ((UnitTask *)task)->unit;
        const Batch *batch = ((UnitTask *)task)->batch;
        job.path = unit->source->command.path;
        job.flags = *unit->source->flags;
        job.is_guessed = unit->source->is_guessed;
        job.is_header = unit->source->is_header;
        job.trusts_errors = unit->has_parsed && job.unsaved_count;
        layers[SYSTEM_LAYER] = batch->system_layer;
        layers[PROJECT_LAYER] = batch->build.layer;
    } else {
        const Build *build = (Build *)task;
        job.flags = *build->flags;
        job.headers = words_of(build->headers);
        job.builds = *task == TASK_GROUP ? SYSTEM_LAYER : PROJECT_LAYER;
        layers[SYSTEM_LAYER] = *task == TASK_BATCH ? ((Batch *)task)->system_layer : NULL;
    }
    const LayerData *data[LAYER_COUNT];
    for (LayerKind kind = 0; kind < LAYER_COUNT; kind++)
        data[kind] = layers[kind] ? &layers[kind]->data : NULL;
    pool_start(indexer->pool, job, data, task);
}

static void leave_batch(Round *round, Batch *batch) {
    if (--batch->unfinished)
        return;
    round->running_batches--;
    if (!batch->has_edits)
        layers_release(round->indexer->layers, batch->build.layer);
}

static void defer_unit(Round *round, Batch *batch, Unit *unit, Mode mode) {
    batch->deferred[mode]++;
    unit->mode = mode;
    unit->rejections = 0;
    leave_batch(round, batch);
}

static void report_progress(Round *round, const char *name) {
    const AnalysisOptions *options = round->indexer->options;
    if (options->progress)
        options->progress(round->done, round->total, name, options->progress_data);
}

static void finish_unit(Round *round, UnitTask *task, Outcome *outcome) {
    Indexer *indexer = round->indexer;
    Unit *unit = task->unit;
    if (outcome->failure) {
        unit->failure = (Trouble){.cause = arena_strdup(indexer->arena, outcome->failure),
                                  .advice = outcome->ran_out_of_time
                                                ? "allow more with --timeout, or exclude the file in " CONFIG_FILE_NAME
                                                : "run again, or exclude the file in " CONFIG_FILE_NAME};
    } else {
        Manifest *manifest = outcome->reply->manifest;
        unit->entry = store_write(indexer->store, indexer_unit_key(indexer, unit), unit->source->flags, manifest,
                                  message_take(&outcome->message, PART_IR));
        unit->has_parsed = true;
    }
    unit->is_fresh = true;
    round->done++;
    report_progress(round, unit->source->name);
    leave_batch(round, task->batch);
}

/* A guest's own flags must find the headers that the layer's did. */
static void check_guest(const Round *round, const UnitTask *task, Reply *reply) {
    const ParseFlags *own = task->unit->source->flags;
    const Manifest *manifest = reply->manifest;
    if (!manifest || !manifest->layers[PROJECT_LAYER] || own == task->batch->build.flags)
        return;
    for (uint32_t i = 0; i < manifest->lookup_count; i++)
        if (!files_find_alike(round->indexer->store->files, own, task->batch->build.flags, &manifest->lookups[i]))
            *reply = (Reply){.verdict = VERDICT_DROP_PROJECT_LAYER, .reason = "its flags find other headers"};
}

static void end_unit_task(Round *round, UnitTask *task, Outcome *outcome) {
    Unit *unit = task->unit;
    const Batch *batch = task->batch;
    if (!outcome->failure)
        check_guest(round, task, outcome->reply);
    bool had_layers = batch->system_layer || batch->build.layer;
    Verdict verdict = outcome->failure ? VERDICT_DROP_LAYERS : outcome->reply->verdict;
    const char *reason = outcome->failure ? outcome->failure : outcome->reply->reason;
    if (verdict == VERDICT_DONE || !had_layers || outcome->ran_out_of_time) {
        finish_unit(round, task, outcome);
    } else if (verdict == VERDICT_NEEDS_LIBRARY_BODIES) {
        explain(round, unit->source->name, "needs the library's bodies", reason);
        defer_unit(round, task->batch, unit, MODE_LIBRARY_BODIES);
    } else if (verdict == VERDICT_DROP_PROJECT_LAYER && batch->build.layer) {
        explain(round, unit->source->name, "drops the project layer", reason);
        unit->rejections++;
        unit->batch_size = batch->units->len;
        leave_batch(round, task->batch);
    } else {
        explain(round, unit->source->name, "drops the system layer", reason);
        defer_unit(round, task->batch, unit,
                   outcome->failure || round->mode == MODE_ONE_LAYER ? MODE_PLAIN : MODE_ONE_LAYER);
    }
}

/* True if the layer is to be built again without the headers that failed. */
static bool drop_culprits(Build *build, const Reply *reply) {
    for (uint32_t i = reply->culprit_count; i-- > 0;)
        g_ptr_array_remove_index(build->headers, reply->culprits[i]);
    return reply->culprit_count && build->headers->len && build->attempts < MAX_BUILD_ATTEMPTS;
}

static void end_build_task(Round *round, Build *build, Outcome *outcome) {
    bool is_system = build->kind == TASK_GROUP;
    const char *subject = is_system ? "system layer" : "project layer";
    Verdict verdict = outcome->failure ? VERDICT_DROP_LAYERS : outcome->reply->verdict;
    if (verdict == VERDICT_DONE) {
        g_autofree char *list = g_strjoinv(" ", (char **)build->headers->pdata);
        explain(round, subject, "built", list);
        build->layer = layers_add(round->indexer->layers, build->slot, is_system ? NULL : build->flags,
                                  words_of(build->requested), outcome);
    } else {
        explain(round, subject, "not built", outcome->failure ? outcome->failure : outcome->reply->reason);
    }
    Batch *batch = (Batch *)build;
    if (verdict == VERDICT_BAD_HEADERS && drop_culprits(build, outcome->reply))
        queue_build(round, build);
    else if (is_system)
        release_waiting(round, (Group *)build);
    else if (verdict == VERDICT_NEEDS_LIBRARY_BODIES)
        for (unsigned i = 0; i < batch->units->len; i++)
            defer_unit(round, batch, batch->units->pdata[i], MODE_LIBRARY_BODIES);
    else
        queue_units(round, batch);
}

/* Where nearly all of a batch so far has left for one mode, as when its config.h defines _GNU_SOURCE, the rest follow
 * without being parsed in vain. */
static bool follows_its_batch(Round *round, TaskKind *kind) {
    UnitTask *task = *kind == TASK_UNIT ? (UnitTask *)kind : NULL;
    for (Mode mode = 0; task && mode < MODE_PLAIN; mode++) {
        Batch *batch = task->batch;
        unsigned finished = batch->units->len - batch->unfinished;
        if (batch->deferred[mode] >= MIN_UNITS_TO_FOLLOW && batch->deferred[mode] * 4 >= finished * 3) {
            defer_unit(round, batch, task->unit, mode);
            return true;
        }
    }
    return false;
}

/* Only a few batches run at once, which bounds the memory that layers take. */
static void run_tasks(Round *round) {
    Pool *pool = round->indexer->pool;
    for (;;) {
        while (round->batches.length && round->running_batches <= round->indexer->jobs)
            start_batch(round, g_queue_pop_head(&round->batches));
        while (round->tasks.length && pool_has_room(pool)) {
            TaskKind *task = g_queue_pop_head(&round->tasks);
            if (!follows_its_batch(round, task))
                start_task(round, task);
        }
        Outcome outcome;
        if (!pool_finish(pool, &outcome)) {
            if (round->batches.length)
                continue;
            return;
        }
        if (*(TaskKind *)outcome.task == TASK_UNIT)
            end_unit_task(round, outcome.task, &outcome);
        else
            end_build_task(round, outcome.task, &outcome);
        outcome_clear(&outcome);
    }
}

void schedule_parse(Indexer *indexer, const GPtrArray *units) {
    g_autoptr(Planner) planner = planner_new(indexer->store->files, indexer->project->root);
    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Round round = {.indexer = indexer,
                   .planner = planner,
                   .is_verbose = g_getenv("ALLOCMATCH_DEBUG") != NULL,
                   .arrays = arrays,
                   .total = units->len};
    report_progress(&round, ((const Unit *)units->pdata[0])->source->name);
    for (unsigned i = 0; i < units->len && indexer->options->plain_parse; i++)
        ((Unit *)units->pdata[i])->mode = MODE_PLAIN;
    for (; round.mode < MODE_COUNT; round.mode++) {
        for (round.rejections = 0; round.rejections <= MAX_REJECTIONS; round.rejections++) {
            round_form_batches(&round, units);
            run_tasks(&round);
        }
    }
}
