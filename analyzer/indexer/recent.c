/* A result holds for other units if they differ only in positions, and none of the lines that its findings name has
 * moved. */
#include "indexer/recent.h"

#include "ir/format.h"
#include "support/hash.h"

enum { KEPT_RUNS = 8 };

typedef struct {
    Arena *arena;
    EngineResult result;
    uint64_t shape;      /* of the units, without positions */
    GHashTable *lines;   /* line_key of each location in the findings, and of line 0 of its file */
    uint64_t placements; /* of the ranges that start on those lines */
} Run;

struct RecentRuns {
    const FamilyTable *families;
    GQueue runs; /* the latest first */
};

RecentRuns *recent_runs_new(const FamilyTable *families) {
    RecentRuns *recent = g_new0(RecentRuns, 1);
    recent->families = families;
    return recent;
}

static void run_free(Run *run) {
    g_hash_table_unref(run->lines);
    arena_free(run->arena);
}

void recent_runs_free(RecentRuns *recent) {
    g_queue_clear_full(&recent->runs, (GDestroyNotify)run_free);
    g_free(recent);
}

typedef void RangeVisitor(const IrRange *range, void *data);

static void visit_body_ranges(const IrBody *body, RangeVisitor *visit, void *data) {
    for (uint32_t i = 0; i < body->block_count; i++)
        visit(&body->blocks[i].range, data);
    for (uint32_t i = 0; i < body->instruction_count; i++)
        visit(&body->instructions[i].range, data);
    for (uint32_t i = 0; i < body->slot_count; i++)
        visit(&body->slots[i].range, data);
}

/* A range that this overlooks counts as part of the shape, which costs time only. */
static void visit_ranges(const IrUnit *unit, RangeVisitor *visit, void *data) {
    for (const IrType *type = unit->types; type < unit->types + unit->type_count; type++) {
        visit(&type->range, data);
        for (uint32_t i = 0; i < type->field_count; i++)
            visit(&type->fields[i].range, data);
    }
    for (uint32_t i = 0; i < unit->function_count; i++) {
        visit(&unit->functions[i].range, data);
        if (unit->functions[i].body)
            visit_body_ranges(unit->functions[i].body, visit, data);
    }
    for (uint32_t i = 0; i < unit->global_count; i++)
        visit(&unit->globals[i].range, data);
}

static void erase_position(const IrRange *range, G_GNUC_UNUSED void *data) {
    *(IrRange *)range = (IrRange){.file = range->file, .line = range->line > 0};
}

uint64_t recent_hash_shape(const IrUnit *unit) {
    g_auto(Blob) copy = image_write(&ir_unit_layout, unit);
    const IrUnit *erased = image_open(&ir_unit_layout, copy);
    visit_ranges(erased, erase_position, NULL);
    g_auto(Blob) image = image_write(&ir_unit_layout, erased);
    return hash_bytes(0, image.data, image.size);
}

static void *line_key(uint64_t path_hash, uint32_t line) {
    return hash_key(path_hash + line);
}

typedef struct {
    GHashTable *lines;
    const uint64_t *path_hashes;
    uint64_t ranges_seen, hash;
} Placements;

static void add_placement(const IrRange *range, void *data) {
    Placements *placements = data;
    placements->ranges_seen++;
    if (range->line &&
        g_hash_table_contains(placements->lines, line_key(placements->path_hashes[range->file], range->line)))
        placements->hash = hash_bytes(hash_number(placements->hash, placements->ranges_seen), range, sizeof *range);
}

static uint64_t hash_placements(GHashTable *lines, const IrUnit *const *units, uint32_t unit_count) {
    Placements placements = {.lines = lines};
    for (uint32_t i = 0; i < unit_count && g_hash_table_size(lines) > 0; i++) {
        g_autofree uint64_t *path_hashes = g_new(uint64_t, units[i]->file_count);
        bool is_named = false;
        for (uint32_t file = 0; file < units[i]->file_count; file++) {
            path_hashes[file] = hash_text(0, units[i]->files[file].path);
            is_named |= g_hash_table_contains(lines, line_key(path_hashes[file], 0));
        }
        placements.path_hashes = path_hashes;
        if (is_named)
            visit_ranges(units[i], add_placement, &placements);
    }
    return placements.hash;
}

static void add_line(GHashTable *lines, const Location *location) {
    uint64_t path_hash = hash_text(0, location->path);
    g_hash_table_add(lines, line_key(path_hash, location->line));
    g_hash_table_add(lines, line_key(path_hash, 0));
}

static GHashTable *lines_named(const EngineResult *result) {
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < result->finding_count; i++) {
        const Finding *finding = &result->findings[i];
        add_line(lines, &finding->location);
        add_line(lines, &finding->origin.location);
        add_line(lines, &finding->release.location);
        add_line(lines, &finding->earlier.location);
        add_line(lines, &finding->repair.at);
        for (uint32_t step = 0; step < finding->step_count; step++)
            add_line(lines, &finding->steps[step].location);
    }
    return lines;
}

static Run *take_equal_run(RecentRuns *recent, uint64_t shape, const IrUnit *const *units, uint32_t unit_count) {
    for (GList *link = recent->runs.head; link; link = link->next) {
        Run *run = link->data;
        if (run->shape == shape && run->placements == hash_placements(run->lines, units, unit_count)) {
            g_queue_delete_link(&recent->runs, link);
            return run;
        }
    }
    return NULL;
}

static Run *run_engine(const RecentRuns *recent, uint64_t shape, const IrUnit *const *units, uint32_t unit_count) {
    Arena *arena = arena_new();
    Run *run = ARENA_NEW(arena, Run, 1);
    *run = (Run){.arena = arena, .result = engine_run(units, unit_count, recent->families, arena), .shape = shape};
    run->lines = lines_named(&run->result);
    run->placements = hash_placements(run->lines, units, unit_count);
    return run;
}

EngineResult recent_runs_find_faults(RecentRuns *recent, uint64_t shape, const IrUnit *const *units,
                                     uint32_t unit_count, Arena *arena) {
    Run *run = take_equal_run(recent, shape, units, unit_count);
    if (!run)
        run = run_engine(recent, shape, units, unit_count);
    g_queue_push_head(&recent->runs, run);
    if (recent->runs.length > KEPT_RUNS)
        run_free(g_queue_pop_tail(&recent->runs));
    EngineResult result = run->result;
    result.findings = arena_copy(arena, result.findings, result.finding_count * sizeof(Finding));
    return result;
}
