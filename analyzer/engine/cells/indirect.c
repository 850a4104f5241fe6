#include "engine/cells/indirect.h"

#include "engine/link/classify.h"
#include "engine/walk/known.h"

static void add_known_target(Cells *cells, const Facts *facts, const IndirectCall *call, Function *target,
                             const Tags *pairing) {
    Release release;
    int index = known_release(cells->program, target, call->site, &release);
    if (index >= 0 && (uint32_t)index + 1 < call->instruction->operand_count &&
        !(target->known && target->known->releases_address)) {
        CellId passage = cells_add(cells, 1);
        cells_sink(cells,
                   (Sink){.release = facts_release(facts, release), .cell = passage, .function = call->site->function});
        cells_edge(cells, (Edge){call->first + 2 + (uint32_t)index, passage, FLOW_CHOSEN, pairing, NULL});
    }
    Storage storage = known_storage(cells->program, target, call->site);
    if (storage.family && (!target->known || target->known->allocates == ARGUMENT_RESULT))
        cells_seed(cells, (Seed){.pointee = facts_pointee(facts, (Pointee){.storage = facts_storage(facts, storage)}),
                                 .cell = call->first + 1,
                                 .flags = FLOW_CHOSEN,
                                 .writer = call->site->function});
}

void indirect_add_target(Cells *cells, const Facts *facts, const IndirectCall *call, Function *target) {
    const Tags *pairing =
        call->callee_home ? cells_tags(cells, &(Tags){{{target, 1, 1, call->callee_home, false}}, 1}) : NULL;
    if (!target->is_classified)
        classify_function(cells->program, target);
    if (target->builtin || target->known) {
        if (call->site)
            add_known_target(cells, facts, call, target, pairing);
    } else if (target->body) {
        const Trail *travels = trail_add(facts, NULL, STEP_PASSED, call->site, target->ir->name);
        for (uint32_t i = 0; i + 1 < call->instruction->operand_count; i++)
            cells_edge(cells,
                       (Edge){call->first + 2 + i, cells_input(cells, target, i), FLOW_CHOSEN, pairing, travels});
        cells_edge(cells, (Edge){cells_result(cells, target), call->first + 1, FLOW_CHOSEN, NULL, NULL});
    }
}
