#include "indexer/round.h"

enum { MAX_GUESTS = 8 };

static GPtrArray *new_array(Round *round) {
    GPtrArray *array = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_add(round->arrays, array);
    return array;
}

static Build new_build(Round *round, TaskKind kind, const ParseFlags *flags, uint64_t identity) {
    const Indexer *indexer = round->indexer;
    uint64_t facts[] = {kind, identity, round->mode, kind == TASK_BATCH ? round->rejections : 0};
    uint64_t slot = hash_text(hash_bytes(indexer->store->tool, facts, sizeof facts), indexer->project->root);
    return (Build){kind, flags, slot, new_array(round), new_array(round), 0, NULL};
}

static Batch *find_batch(Round *round, GHashTable *known, const Unit *unit) {
    const ParseFlags *flags = unit->source->flags;
    Group *group = g_hash_table_lookup(known, hash_key(flags->system_hash));
    if (!group) {
        group = ARENA_NEW(round->indexer->arena, Group, 1);
        *group = (Group){new_build(round, TASK_GROUP, flags, flags->system_hash), .waiting = new_array(round)};
        g_hash_table_insert(known, hash_key(flags->system_hash), group);
    }
    uint64_t identity = hash_number(flags->hash, unit->chunk);
    Batch *batch = g_hash_table_lookup(known, hash_key(identity));
    if (!batch) {
        batch = ARENA_NEW(round->indexer->arena, Batch, 1);
        *batch = (Batch){new_build(round, TASK_BATCH, flags, identity), group, .units = new_array(round)};
        g_hash_table_insert(known, hash_key(identity), batch);
        g_queue_push_tail(&round->batches, batch);
    }
    return batch;
}

static void plan_batch(Round *round, Batch *batch) {
    unsigned count = batch->units->len;
    g_autofree const SourceFile **sources = g_new(const SourceFile *, count);
    for (unsigned i = 0; i < count; i++)
        sources[i] = ((const Unit *)batch->units->pdata[i])->source;
    GPtrArray *standard = round->mode == MODE_ONE_LAYER ? NULL : batch->group->build.requested;
    batch->group->has_large_header |=
        plan_layers(round->planner, &(PlanRequest){sources, count, standard, batch->build.requested});
}

/* A library's examples and tools tend to have its flags, less its private include folders, and can use its layer. */
static void merge_small_batches(Round *round) {
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    for (GList *link = round->batches.head; link; link = link->next)
        if (((Batch *)link->data)->units->len > MAX_GUESTS)
            g_ptr_array_add(hosts, link->data);
    for (GList *link = round->batches.head; link; link = link->next) {
        Batch *guest = link->data;
        for (unsigned i = 0; i < hosts->len && guest->units->len && guest->units->len <= MAX_GUESTS; i++) {
            Batch *host = hosts->pdata[i];
            if (!flags_extend(host->build.flags, guest->build.flags))
                continue;
            g_ptr_array_extend(host->units, guest->units, NULL, NULL);
            g_ptr_array_set_size(guest->units, 0);
            link->data = NULL;
        }
    }
    g_queue_remove_all(&round->batches, NULL);
}

void round_form_batches(Round *round, const GPtrArray *units) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        if (unit->mode != round->mode || unit->rejections != round->rejections)
            continue;
        Batch *batch = find_batch(round, known, unit);
        g_ptr_array_add(batch->units, unit);
        batch->group->unit_count++;
        if (files_is_edited(round->indexer->store->files, unit->source->name))
            batch->has_edits = batch->group->has_edits = true;
    }
    merge_small_batches(round);
    for (GList *link = round->batches.head; link && round->mode != MODE_PLAIN; link = link->next)
        plan_batch(round, link->data);
}
