#include "engine/cells/placements.h"

#include "engine/walk/walk.h"

typedef struct {
    Cells *cells;
    Origins *origins;
    const Facts *facts;
    Faults *faults;
    GHashTable *released; /* Storage -> a Sink that it reaches */
    GHashTable *immortal; /* the Objects that some caller places in static storage */
} Judge;

static void report(const Judge *judge, const Placement *placement, const Storage *storage, Fault fault) {
    fault.rule = &rule_placement_no_destructor;
    fault.pointee = facts_pointee(judge->facts, (Pointee){.storage = storage, .object = placement->object});
    faults_add(judge->faults, fault);
}

static const Storage *member_storage(const Judge *judge, const Cell *member) {
    const Site *site = program_site(judge->cells->program, member->owner->unit, NULL, &member->field->range, false);
    return facts_storage(judge->facts,
                         (Storage){.kind = STORAGE_MEMBER, .name = member->name, .type = member->type, .site = site});
}

/* Whether some function calls a destructor on the member by hand. */
static bool is_member_destroyed(const Judge *judge, CellId member) {
    for (guint i = 0; i < judge->cells->placements->len; i++) {
        const Placement *other = judge->cells->placements->pdata[i];
        if (!other->object && (other->member == member ||
                               (!other->member && type_same(other->type, cells_at(judge->cells, member)->owner))))
            return true;
    }
    return false;
}

static void judge_member(const Judge *judge, const Placement *placement) {
    const Cell *member = cells_at(judge->cells, placement->member);
    bool is_declared =
        type_same(type_innermost(member->type), placement->type) && !type_has(member->owner, IR_TYPE_UNION);
    bool is_initializing = placement->function->ir->flags & IR_FUNCTION_CONSTRUCTOR;
    if (is_declared && placement->is_own_member && !is_member_destroyed(judge, placement->member) && !is_initializing)
        report(judge, placement, member_storage(judge, member),
               (Fault){.cause = CAUSE_OVER_LIVE_OBJECT, .end = placement->object->site});
    const Type *owner = program_type(judge->cells->program, placement->function->ir->owner);
    /* A class with no destructor of its own may be there to make its object immortal, or leave that to its user. */
    const Function *destructor = program_function(judge->cells->program, owner->ir->destructor, owner->unit);
    if (!is_declared && placement->is_own_member && destructor && destructor->body &&
        !faults_ever_destroyed(judge->faults, placement->type))
        report(judge, placement, member_storage(judge, member),
               (Fault){.cause = CAUSE_OWNER_ENDS,
                       .end = program_site(judge->cells->program, destructor->unit, destructor, &destructor->ir->range,
                                           false)});
}

static void report_released(const Judge *judge, const Placement *placement, const Storage *storage, const Sink *sink) {
    report(
        judge, placement, storage,
        (Fault){.cause = CAUSE_RELEASED, .release = sink->release, .end = sink->release->site, .calls = sink->calls});
}

/* Whether an explicit destructor call may be about an object in this storage. */
static bool may_destroy(const Judge *judge, const Placement *destroy, const Placement *placement,
                        const Storage *storage) {
    if (destroy->object || !type_related(destroy->type, placement->type) || destroy->storage)
        return !destroy->object && destroy->storage && destroy->storage == storage;
    const Origin *origin = destroy->source ? origins_in(judge->origins, destroy->source) : NULL;
    const Cell *member = cells_at(judge->cells, destroy->member);
    bool may = !origin && !(member->type && type_same(type_innermost(member->type), destroy->type));
    for (; origin && !may; origin = origin->next)
        may = origin->pointee->storage &&
              (origin->pointee->storage->site == storage->site || (origin->flags & FLOW_SHIFTED));
    return may;
}

static bool is_destroyed(const Judge *judge, const Placement *placement, const Storage *storage,
                         const Function *within) {
    for (guint i = 0; i < judge->cells->placements->len; i++) {
        const Placement *destroy = judge->cells->placements->pdata[i];
        if ((!within || destroy->function == within) && may_destroy(judge, destroy, placement, storage))
            return true;
    }
    return false;
}

/* A class that destroys the elements of its own array in other methods, and only those, must do so in its destructor.
 */
static bool is_managed_by_owner(const Judge *judge, const Placement *placement) {
    const Cell *array = cells_at(judge->cells, placement->source);
    bool is_managed = array->kind == CELL_FIELD;
    for (guint i = 0; i < judge->cells->placements->len && is_managed; i++) {
        const Placement *destroy = judge->cells->placements->pdata[i];
        if (!destroy->object && type_related(destroy->type, placement->type) &&
            destroy->function->ir->owner == array->owner->ir->key)
            is_managed = destroy->source == placement->source || destroy->storage;
    }
    return is_managed;
}

static void judge_storage(const Judge *judge, const Placement *placement, const Storage *storage) {
    const Sink *sink = g_hash_table_lookup(judge->released, storage);
    const Sink promised = {.release = g_hash_table_lookup(judge->faults->handed_over, storage)};
    if (sink ? sink->function->summary && (sink->function->summary->flags & SUMMARY_CALLS_MISSING_CODE)
             : !promised.release)
        return;
    if (!is_destroyed(judge, placement, storage, NULL)) {
        report_released(judge, placement, storage, sink ? sink : &promised);
        return;
    }
    for (const GSList *item = placement->source ? origins_sinks_of(judge->origins, placement->source) : NULL; item;
         item = item->next) {
        sink = item->data;
        if ((sink->function->ir->flags & IR_FUNCTION_DESTRUCTOR) &&
            !(sink->release->flags & RELEASE_EXPRESSION && type_related(sink->release->type, placement->type)) &&
            !(sink->function->summary &&
              (sink->function->summary->flags & (SUMMARY_RUNS_UNKNOWN_CODE | SUMMARY_DESTROYS_UNKNOWN))) &&
            is_managed_by_owner(judge, placement) && !is_destroyed(judge, placement, storage, sink->function))
            report_released(judge, placement, storage, sink);
    }
}

/* Storage that any delete expression on a class may release is that expression's to destroy, or another rule's. */
static void find_released_storage(Judge *judge) {
    g_autoptr(GPtrArray) deleted = g_ptr_array_new();
    for (guint i = 0; i < judge->cells->sinks->len; i++) {
        const Sink *sink = judge->cells->sinks->pdata[i];
        bool destroys = sink->release->type && !type_is(sink->release->type, IR_TYPE_INTEGER);
        for (const Origin *origin = origins_in(judge->origins, sink->cell); origin; origin = origin->next) {
            const Storage *storage = origin->pointee->storage;
            if (storage && destroys)
                g_ptr_array_add(deleted, (gpointer)storage);
            else if (storage && storage->kind == STORAGE_HEAP && !(origin->flags & (FLOW_WEAK | FLOW_OUTSIDE)) &&
                     !(sink->release->flags & RELEASE_REALLOCATES))
                g_hash_table_insert(judge->released, (gpointer)storage, (gpointer)sink);
        }
    }
    for (guint i = 0; i < deleted->len; i++)
        g_hash_table_remove(judge->released, deleted->pdata[i]);
}

void placements_judge(Cells *cells, Origins *origins, const Facts *facts, Faults *faults) {
    if (cells->placements->len == 0)
        return;
    g_autoptr(GHashTable) released = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) immortal = g_hash_table_new(NULL, NULL);
    Judge judge = {cells, origins, facts, faults, released, immortal};
    find_released_storage(&judge);
    for (guint i = 0; i < cells->placements->len; i++) {
        const Placement *placement = cells->placements->pdata[i];
        if (placement->storage && placement->storage->kind == STORAGE_STATIC)
            g_hash_table_add(immortal, (gpointer)placement->object);
    }
    for (guint i = 0; i < cells->placements->len; i++) {
        const Placement *placement = cells->placements->pdata[i];
        if (!placement->object || (placement->object->flags & OBJECT_IN_ARENA) ||
            g_hash_table_contains(immortal, placement->object))
            continue;
        if (cells_at(cells, placement->member)->field)
            judge_member(&judge, placement);
        if (placement->storage)
            judge_storage(&judge, placement, placement->storage);
        for (const Origin *origin = placement->source ? origins_in(origins, placement->source) : NULL; origin;
             origin = origin->next)
            if (origin->pointee->storage &&
                !(origin->flags & (FLOW_WEAK | FLOW_SHIFTED | FLOW_CHOSEN | FLOW_UNTYPED | FLOW_OUTSIDE)))
                judge_storage(&judge, placement, origin->pointee->storage);
    }
}
