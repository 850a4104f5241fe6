#include "engine/cells/origins.h"

#include "engine/link/classify.h"
#include "engine/walk/known.h"

/* Past this many origins a cell takes only those of a new kind, which is all that judging needs. */
enum { MANY_ORIGINS = 24, MOST_ORIGINS = 200, MOST_BORROWED = 3 };

typedef struct {
    CellId parent, contents;
    Origin *first, *last;
    GSList *edges, *sinks, *calls;
    uint32_t count, borrowed_count;
} Node;

struct Origins {
    Cells *cells;
    const Facts *facts;
    Arena *arena;
    GArray *nodes;
    GQueue pending; /* Origins that have not left their cell yet */
};

static Node *raw_node(Origins *origins, CellId cell) {
    while (origins->nodes->len < origins->cells->cells->len) {
        CellId id = origins->nodes->len;
        const Node node = {.parent = id, .contents = cells_at(origins->cells, id)->contents};
        g_array_append_val(origins->nodes, node);
    }
    return &g_array_index(origins->nodes, Node, cell);
}

CellId origins_representative(Origins *origins, CellId cell) {
    for (Node *node = raw_node(origins, cell); node->parent != cell; node = raw_node(origins, cell)) {
        node->parent = raw_node(origins, node->parent)->parent;
        cell = node->parent;
    }
    return cell;
}

static Node *node_of(Origins *origins, CellId cell) {
    return raw_node(origins, origins_representative(origins, cell));
}

static GSList *prepend(Origins *origins, GSList *list, const void *item) {
    return arena_copy(origins->arena, &(GSList){(gpointer)item, list}, sizeof(GSList));
}

/* Makes two cells one, and with them what their pointers point to. */
static void unify(Origins *origins, CellId a, CellId b) {
    while (a && b) {
        a = origins_representative(origins, a);
        b = origins_representative(origins, b);
        if (a == b)
            return;
        /* A named cell makes the better representative, for its name and type. */
        bool keeps_b = cells_at(origins->cells, a)->kind != CELL_FIELD && cells_at(origins->cells, b)->name;
        Node *kept = raw_node(origins, keeps_b ? b : a), *merged = raw_node(origins, keeps_b ? a : b);
        merged->parent = kept->parent;
        a = kept->contents;
        b = merged->contents;
        kept->contents = a ? a : b;
    }
}

static void share_contents(Origins *origins, CellId a, CellId b) {
    if (!node_of(origins, a)->contents && !node_of(origins, b)->contents) {
        CellId contents = cells_add(origins->cells, 1);
        node_of(origins, a)->contents = contents;
    }
    Node *one = node_of(origins, a), *other = node_of(origins, b);
    if (one->contents && other->contents)
        unify(origins, one->contents, other->contents);
    else
        one->contents = other->contents = one->contents ? one->contents : other->contents;
}

Agreement tags_compare(const Cells *cells, const Tags *held, const Tags *required) {
    Agreement agreement = TAGS_SAY_NOTHING;
    for (uint64_t i = 0; held && required && i < required->count * held->count; i++) {
        const Tag *need = &required->tags[i / held->count], *have = &held->tags[i % held->count];
        if (need->cell != have->cell || have->low != have->high || cells_at(cells, need->cell)->is_unsteady)
            continue;
        bool is_met = need->function ? need->function == have->function
                                     : (have->low >= need->low && have->low <= need->high) != need->is_excluded;
        if (!is_met)
            return TAGS_DISAGREE;
        agreement = TAGS_AGREE;
    }
    return agreement;
}

static bool is_borrowed(const Pointee *pointee) {
    return pointee->storage && pointee->storage->kind != STORAGE_HEAP && !pointee->object;
}

static bool same_kind(const Pointee *a, const Pointee *b) {
    if (!a->storage || !b->storage)
        return a == b;
    bool same_object = a->object && b->object
                           ? a->object->type == b->object->type && a->object->flags == b->object->flags
                           : a->object == b->object;
    return same_object && a->storage->family == b->storage->family && a->storage->kind == b->storage->kind &&
           a->offset == b->offset && a->offset_kind == b->offset_kind;
}

static bool is_news(const Node *node, const Origin *origin) {
    bool is_crowded =
        node->count >= MANY_ORIGINS || (is_borrowed(origin->pointee) && node->borrowed_count >= MOST_BORROWED);
    for (const Origin *held = node->first; held; held = held->next) {
        /* One with fewer doubts about it is worth having too. */
        const uint32_t merits = FLOW_INVARIANT | FLOW_INTO_INPUT;
        bool is_as_good = !(held->flags & ~origin->flags & ~merits) && !(origin->flags & ~held->flags & merits) &&
                          (!(origin->flags & FLOW_OWN) || origin->from ||
                           held->seed->writer->ir->owner == origin->seed->writer->ir->owner);
        if (is_as_good && held->tags == origin->tags &&
            (held->pointee == origin->pointee || (is_crowded && same_kind(held->pointee, origin->pointee))))
            return false;
    }
    return node->count < MOST_ORIGINS;
}

static bool is_untyped(const Cell *cell) {
    return cell->type && ((cell->owner && type_has(cell->owner, IR_TYPE_UNION)) ||
                          (type_is(type_innermost(cell->type), IR_TYPE_POINTER) &&
                           type_is(type_element(type_innermost(cell->type)), IR_TYPE_VOID)));
}

static void arrive(Origins *origins, Origin origin) {
    origin.cell = origins_representative(origins, origin.cell);
    const Cell *cell = cells_at(origins->cells, origin.cell);
    origin.flags |= (is_untyped(cell) ? FLOW_UNTYPED : 0) | (cell->type ? FLOW_SHARED : 0);
    Node *node = raw_node(origins, origin.cell);
    if (!is_news(node, &origin))
        return;
    Origin *kept = arena_copy(origins->arena, &origin, sizeof origin);
    *(node->last ? &node->last->next : &node->first) = kept;
    node->last = kept;
    node->count++;
    node->borrowed_count += is_borrowed(origin.pointee);
    g_queue_push_tail(&origins->pending, kept);
}

static void cross(Origins *origins, const Origin *origin, const Edge *edge) {
    Agreement agreement = tags_compare(origins->cells, origin->tags, edge->requires);
    Origin moved = {
        origin->pointee, origin->tags, origin->seed, origin,
        edge->travels,   NULL,         edge->to,     (origin->flags & ~(uint32_t)FLOW_OWN) | (uint32_t)edge->flags};
    if (agreement == TAGS_DISAGREE)
        return;
    if (agreement == TAGS_AGREE)
        moved.flags &= ~(uint32_t)(FLOW_UNTYPED | FLOW_GUARDED | FLOW_CHOSEN | FLOW_WEAK);
    /* A field that nothing releases only looks at what others own. */
    if (cells_at(origins->cells, origin->cell)->type && !node_of(origins, origin->cell)->sinks &&
        agreement != TAGS_AGREE &&
        (cells_at(origins->cells, origins_representative(origins, edge->to))->type || !(origin->flags & FLOW_UNTYPED)))
        moved.flags |= FLOW_WEAK;
    if (origin->pointee->storage &&
        ((moved.flags & FLOW_SHIFTED) || (is_borrowed(origin->pointee) && (moved.flags & FLOW_WEAK))) &&
        (is_borrowed(origin->pointee) || (origin->flags & FLOW_SHIFTED)))
        return;
    arrive(origins, moved);
}

static void add_edge(Origins *origins, const Edge *edge) {
    Node *node = node_of(origins, edge->from);
    node->edges = prepend(origins, node->edges, edge);
    for (const Origin *origin = node->first; origin; origin = origin->next)
        cross(origins, origin, edge);
}

static void add_sink(Origins *origins, const Sink *sink) {
    Node *node = node_of(origins, sink->cell);
    node->sinks = prepend(origins, node->sinks, sink);
}

static void connect(Origins *origins, Edge edge) {
    if (edge.from && edge.to)
        add_edge(origins, arena_copy(origins->arena, &edge, sizeof edge));
}

static void call_known_target(Origins *origins, const IndirectCall *call, Function *target, const Tags *pairing) {
    Cells *cells = origins->cells;
    Release release;
    int index = known_release(cells->program, target, call->site, &release);
    if (call->site && index >= 0 && (uint32_t)index + 1 < call->instruction->operand_count &&
        !(target->known && target->known->releases_address)) {
        CellId passage = cells_add(cells, 1);
        cells_sink(cells, (Sink){.release = facts_release(origins->facts, release),
                                 .cell = passage,
                                 .function = call->site->function});
        add_sink(origins, cells->sinks->pdata[cells->sinks->len - 1]);
        connect(origins, (Edge){call->first + 2 + (uint32_t)index, passage, FLOW_CHOSEN, NULL, pairing});
    }
    Storage storage = known_storage(cells->program, target, call->site);
    if (call->site && storage.family && (!target->known || target->known->allocates == ARGUMENT_RESULT)) {
        const Seed *seed =
            cells_seed(cells, (Seed){.pointee = facts_pointee(
                                         origins->facts, (Pointee){.storage = facts_storage(origins->facts, storage)}),
                                     .cell = call->first + 1,
                                     .writer = call->site->function});
        arrive(origins, (Origin){.pointee = seed->pointee, .seed = seed, .cell = seed->cell, .flags = FLOW_CHOSEN});
    }
}

static void add_target(Origins *origins, const IndirectCall *call, Function *target) {
    Cells *cells = origins->cells;
    const Tags *pairing =
        call->callee_home ? cells_tags(cells, &(Tags){{{target, 1, 1, call->callee_home, false}}, 1}) : NULL;
    if (!target->is_classified)
        classify_function(cells->program, target);
    if (target->builtin || target->known) {
        call_known_target(origins, call, target, pairing);
        return;
    }
    const Trail *travels = trail_add(origins->facts, NULL, STEP_PASSED, call->site, target->ir->name);
    for (uint32_t i = 0; target->body && i + 1 < call->instruction->operand_count; i++)
        connect(origins, (Edge){call->first + 2 + i, cells_input(cells, target, i), FLOW_CHOSEN, travels, pairing});
    if (target->body)
        connect(origins, (Edge){cells_result(cells, target), call->first + 1, FLOW_CHOSEN, NULL, NULL});
}

static bool is_first_of_its_function(Origins *origins, const Origin *origin) {
    const Origin *held = node_of(origins, origin->cell)->first;
    while (held->pointee != origin->pointee)
        held = held->next;
    return held == origin;
}

static void spread(Origins *origins) {
    for (const Origin *origin; (origin = g_queue_pop_head(&origins->pending));) {
        for (const GSList *edge = node_of(origins, origin->cell)->edges; edge; edge = edge->next)
            cross(origins, origin, edge->data);
        if (origin->pointee->function && is_first_of_its_function(origins, origin))
            for (const GSList *call = node_of(origins, origin->cell)->calls; call; call = call->next)
                add_target(origins, call->data, origin->pointee->function);
    }
}

/* A union's member that is released but never written gets what was written as another. */
static void connect_union_members(Origins *origins, CellId id) {
    const Cell cell = *cells_at(origins->cells, id);
    for (uint32_t i = 0;
         cell.owner && !cell.is_filled && type_has(cell.owner, IR_TYPE_UNION) && i < cell.owner->ir->field_count; i++)
        connect(origins, (Edge){.from = cells_field(origins->cells, cell.owner->ir->key, cell.owner->ir->fields[i].key),
                                .to = id});
}

Origins *origins_solve(Cells *cells, const Facts *facts) {
    Arena *arena = arena_new();
    Origins *origins = ARENA_NEW(arena, Origins, 1);
    *origins = (Origins){cells, facts, arena, g_array_sized_new(FALSE, FALSE, sizeof(Node), cells->cells->len * 2),
                         G_QUEUE_INIT};
    for (guint i = 0; i < cells->aliases->len; i += 2)
        unify(origins, g_array_index(cells->aliases, CellId, i), g_array_index(cells->aliases, CellId, i + 1));
    for (guint i = 0; i < cells->edges->len; i++)
        share_contents(origins, ((Edge *)cells->edges->pdata[i])->from, ((Edge *)cells->edges->pdata[i])->to);
    for (guint i = 0; i < cells->edges->len; i++)
        add_edge(origins, cells->edges->pdata[i]);
    for (guint i = 0; i < cells->sinks->len; i++) {
        add_sink(origins, cells->sinks->pdata[i]);
        connect_union_members(origins, ((Sink *)cells->sinks->pdata[i])->cell);
    }
    for (guint i = 0; i < cells->calls->len; i++) {
        Node *node = node_of(origins, ((IndirectCall *)cells->calls->pdata[i])->first);
        node->calls = prepend(origins, node->calls, cells->calls->pdata[i]);
    }
    for (guint i = 0; i < cells->seeds->len; i++) {
        const Seed *seed = cells->seeds->pdata[i];
        arrive(origins,
               (Origin){.pointee = seed->placed ? seed->placed : seed->pointee,
                        .tags = seed->tags,
                        .seed = seed,
                        .travels = seed->travels,
                        .cell = seed->cell,
                        .flags = seed->flags &
                                 (seed->is_lasting ? UINT32_MAX : ~(uint32_t)(FLOW_INVARIANT | FLOW_INTO_INPUT))});
    }
    spread(origins);
    return origins;
}

void origins_free(Origins *origins) {
    g_array_unref(origins->nodes);
    arena_free(origins->arena);
}

const Origin *origins_in(Origins *origins, CellId cell) {
    return node_of(origins, cell)->first;
}

const GSList *origins_sinks_of(Origins *origins, CellId cell) {
    return node_of(origins, cell)->sinks;
}
