#include "engine/engine.h"

#include "engine/cells/placements.h"
#include "engine/cells/releases.h"
#include "engine/classes.h"
#include "engine/findings.h"
#include "engine/link/classify.h"
#include "engine/link/globals.h"
#include "engine/walk/summaries.h"

EngineResult engine_run(const IrUnit *const *units, uint32_t unit_count, const FamilyTable *families, Arena *arena) {
    Program *program = program_link(units, unit_count, families);
    classify_read_attributes(program);
    globals_find_writes(program);

    g_autoptr(GPtrArray) spare_arenas = g_ptr_array_new_with_free_func((GDestroyNotify)arena_free);
    Engine engine = {.program = program,
                     .facts = facts_new(program->arena),
                     .cells = cells_new(program),
                     .faults = faults_new(program),
                     .spare_arenas = spare_arenas};
    summaries_make_all(&engine);

    Origins *origins = origins_solve(engine.cells, &engine.facts);
    releases_judge(engine.cells, origins, &engine.facts, engine.faults);
    placements_judge(engine.cells, origins, &engine.facts, engine.faults);
    origins_free(origins);
    classes_judge(engine.faults);

    EngineResult result = {.function_count = program->definitions->len, .over_budget_count = engine.over_budget_count};
    result.findings = findings_make(engine.faults, arena, &result.finding_count);
    faults_free(engine.faults);
    cells_free(engine.cells);
    program_free(program);
    return result;
}
