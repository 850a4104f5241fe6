#include "engine/cells/origins.h"

#include "engine/cells/graph.h"
#include "engine/cells/indirect.h"
#include "engine/cells/outside.h"
#include "engine/cells/views.h"

/* Past this many origins a cell takes only those of a new kind, which is all that judging needs. */
enum { MANY_ORIGINS = 16, MOST_ORIGINS = 200, MOST_BORROWED = 3, MOST_VARIANTS = 7 };

typedef struct {
    Origin *first, *last;
    GSList *edges, *sinks, *calls;
    uint32_t count, borrowed_count;
} Node;

struct Origins {
    Cells *cells;
    const Facts *facts;
    Arena *arena;
    GArray *nodes;
    guint edge_count;   /* of those that the nodes list */
    const bool *wanted; /* the cells that lead to something that is judged; NULL while functions are carried */
    Interner *arrivals;
    GQueue pending; /* Origins that have not left their cell yet */
};

INTERNED_KEYS_BEGIN
/* One pointer, or any of a kind, in one cell. */
typedef struct {
    const void *subject;
    const Family *family;
    const char *path;
    const Tags *tags;
    const Type *holder;
    int64_t offset;
    CellId cell;
    uint32_t kind;
    /* not part of the key */
    uint16_t flags[MOST_VARIANTS], count; /* of the origins that have arrived */
} Arrival;
INTERNED_KEYS_END

static Node *node_of(Origins *origins, CellId cell) {
    if (cell >= origins->nodes->len)
        g_array_set_size(origins->nodes, origins->cells->count);
    return &g_array_index(origins->nodes, Node, cell);
}

static void prepend(Origins *origins, GSList **list, const void *item) {
    *list = arena_copy(origins->arena, &(GSList){(gpointer)item, *list}, sizeof(GSList));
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

static Arrival *arrival_of(Origins *origins, const Origin *origin, bool by_kind) {
    const Pointee *pointee = origin->pointee;
    Arrival key = {.subject = pointee,
                   .tags = origin->tags,
                   .cell = origin->cell,
                   .holder = origin->from ? NULL : origin->seed->holder};
    if (by_kind && pointee->storage) {
        key.subject = pointee->object ? pointee->object->type : NULL;
        key.family = pointee->storage->family;
        /* A report is clearer with an allocation from each file. */
        const Site *site = pointee->storage->family && !(origin->flags & (FLOW_WEAK | FLOW_OUTSIDE | FLOW_SHIFTED)) &&
                                   node_of(origins, origin->cell)->count < 2 * MANY_ORIGINS
                               ? pointee_site(pointee)
                               : NULL;
        key.path = site ? site->spot->path : NULL;
        key.offset = is_borrowed(pointee) ? 0 : pointee->offset;
        key.kind = 1U | pointee->storage->kind << 1U | pointee->offset_kind << 4U |
                   (pointee->object ? pointee->object->flags << 6U : 0);
    }
    return interner_intern(origins->arrivals, &key, NULL);
}

/* One with fewer doubts about it is worth having too. */
static bool has_as_good(const Arrival *arrival, const Origin *origin) {
    const uint32_t merits = FLOW_INVARIANT | FLOW_INTO_INPUT;
    for (uint32_t i = 0; i < arrival->count; i++) {
        uint32_t held = arrival->flags[i];
        if (!(held & ~origin->flags & ~merits) && !(origin->flags & ~held & merits))
            return true;
    }
    return arrival->count == MOST_VARIANTS;
}

static bool is_untyped(const Cell *cell) {
    return cell->type && ((cell->owner && type_has(cell->owner, IR_TYPE_UNION)) ||
                          (type_is(type_innermost(cell->type), IR_TYPE_POINTER) &&
                           type_is(type_element(type_innermost(cell->type)), IR_TYPE_VOID)));
}

/* A library puts pointers of its own into its C structures, so the known ones are only some. */
static bool is_filled_by_library(const Cell *cell) {
    const Type *owner = cell->owner;
    return owner && owner->unit && !type_has(owner, IR_TYPE_LIBRARY) && owner->ir->range.line &&
           owner->unit->files[owner->ir->range.file].is_system && !owner->ir->template_name;
}

static void arrive(Origins *origins, Origin origin) {
    const Cell *cell = cells_at(origins->cells, origin.cell);
    Node *node = node_of(origins, origin.cell);
    if (node->count >= MOST_ORIGINS || (origins->wanted && !origins->wanted[origin.cell]))
        return;
    origin.flags |= (is_untyped(cell) ? FLOW_UNTYPED : 0) | (cell->kind == CELL_PASSAGE ? 0 : FLOW_SHARED) |
                    (is_filled_by_library(cell) ? FLOW_WEAK : 0);
    bool is_crowded = node->count >= MANY_ORIGINS || (origin.flags & (FLOW_WEAK | FLOW_OUTSIDE | FLOW_SHIFTED)) ||
                      (is_borrowed(origin.pointee) && node->borrowed_count >= MOST_BORROWED);
    Arrival *arrival = arrival_of(origins, &origin, is_crowded);
    if (has_as_good(arrival, &origin))
        return;
    Origin *kept = arena_copy(origins->arena, &origin, sizeof origin);
    arrival->flags[arrival->count++] = (uint16_t)origin.flags;
    *(node->last ? &node->last->next : &node->first) = kept;
    node->last = kept;
    node->count++;
    node->borrowed_count += is_borrowed(origin.pointee);
    g_queue_push_tail(&origins->pending, kept);
}

/* A field that nothing releases only looks at what others own. */
static bool leaves_a_view(Origins *origins, const Origin *origin, const Edge *edge) {
    return cells_at(origins->cells, edge->from)->type && !node_of(origins, edge->from)->sinks &&
           !(edge->flags & FLOW_INTO_VIEW) &&
           (cells_at(origins->cells, edge->to)->type || !(origin->flags & FLOW_UNTYPED));
}

static void cross(Origins *origins, const Origin *origin, const Edge *edge) {
    Agreement agreement = tags_compare(origins->cells, origin->tags, edge->required);
    if (agreement == TAGS_DISAGREE || ((edge->flags & FLOW_OUT_OF_VIEW) && (origin->flags & FLOW_INTO_VIEW)))
        return;
    uint32_t flags =
        (origin->flags & ~(uint32_t)(FLOW_OWN | FLOW_INTO_VIEW)) | (edge->flags & ~(uint32_t)FLOW_OUT_OF_VIEW);
    if (agreement == TAGS_AGREE)
        flags &= ~(uint32_t)(FLOW_UNTYPED | FLOW_GUARDED | FLOW_CHOSEN | FLOW_WEAK);
    else if (leaves_a_view(origins, origin, edge))
        flags |= FLOW_WEAK;
    bool is_past_judging =
        is_borrowed(origin->pointee) ? flags & (FLOW_SHIFTED | FLOW_WEAK | FLOW_OUTSIDE) : origin->flags & FLOW_SHIFTED;
    /* What comes from outside is a guess already. */
    is_past_judging |= (flags & FLOW_OUTSIDE) && (flags & (FLOW_WEAK | FLOW_SHIFTED | FLOW_CHOSEN | FLOW_INTO_VIEW));
    if (!is_past_judging)
        arrive(origins,
               (Origin){origin->pointee, origin->tags, origin->seed, origin, edge->travels, NULL, edge->to, flags});
}

static void take_new_edges(Origins *origins) {
    while (origins->edge_count < origins->cells->edges->len) {
        const Edge *edge = origins->cells->edges->pdata[origins->edge_count++];
        if (origins->wanted && !origins->wanted[edge->to] && !edge->required)
            continue;
        prepend(origins, &node_of(origins, edge->from)->edges, edge);
        for (const Origin *origin = node_of(origins, edge->from)->first; origin; origin = origin->next)
            cross(origins, origin, edge);
    }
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
        const GSList *call = origin->pointee->function ? node_of(origins, origin->cell)->calls : NULL;
        for (; call && is_first_of_its_function(origins, origin); call = call->next)
            indirect_add_target(origins->cells, origins->facts, call->data, origin->pointee->function);
        take_new_edges(origins);
    }
}

/* Tags that nothing asks about would only multiply the origins. */
static const Tags *telling_tags(Cells *cells, const Tags *tags) {
    Tags telling = {.count = 0};
    for (uint64_t i = 0; tags && i < tags->count; i++) {
        const Cell *cell = cells_at(cells, tags->tags[i].cell);
        if (cell->is_tested && !cell->is_unsteady && tags->tags[i].low == tags->tags[i].high)
            telling.tags[telling.count++] = tags->tags[i];
    }
    return cells_tags(cells, &telling);
}

/* Carries either the functions or the data. */
static void sow(Origins *origins, bool functions) {
    take_new_edges(origins);
    for (guint i = 0; i < origins->cells->seeds->len; i++) {
        const Seed *seed = origins->cells->seeds->pdata[i];
        if ((seed->pointee->function != NULL) == functions)
            arrive(origins,
                   (Origin){.pointee = seed->placed ? seed->placed : seed->pointee,
                            .tags = telling_tags(origins->cells, seed->tags),
                            .seed = seed,
                            .travels = seed->travels,
                            .cell = seed->cell,
                            .flags = seed->flags &
                                     (seed->is_lasting ? UINT32_MAX : ~(uint32_t)(FLOW_INVARIANT | FLOW_INTO_INPUT))});
    }
    spread(origins);
}

/* A union's member that is released but never written gets what was written as another. */
static void connect_union_members(Cells *cells, CellId id) {
    const Cell cell = *cells_at(cells, id);
    for (uint32_t i = 0;
         cell.owner && !cell.is_filled && type_has(cell.owner, IR_TYPE_UNION) && i < cell.owner->ir->field_count; i++)
        cells_edge(cells,
                   (Edge){.from = cells_field(cells, cell.owner->ir->key, cell.owner->ir->fields[i].key), .to = id});
}

static bool *find_wanted(const Cells *cells) {
    bool *wanted = g_new0(bool, cells->count);
    for (guint i = 0; i < cells->sinks->len; i++)
        wanted[((const Sink *)cells->sinks->pdata[i])->cell] = true;
    for (guint i = 0; i < cells->placements->len; i++)
        wanted[((const Placement *)cells->placements->pdata[i])->source] = true;
    graph_spread_marks(cells, wanted, AGAINST_EDGES);
    return wanted;
}

/* Functions go first, since the calls through them add edges. */
Origins *origins_solve(Cells *cells, const Facts *facts) {
    Arena *arena = arena_new();
    Origins *origins = ARENA_NEW(arena, Origins, 1);
    *origins = (Origins){.cells = cells,
                         .facts = facts,
                         .arena = arena,
                         .nodes = g_array_sized_new(FALSE, TRUE, sizeof(Node), cells->count),
                         .arrivals = interner_new(arena, offsetof(Arrival, flags), sizeof(Arrival))};
    for (guint i = 0; i < cells->sinks->len; i++)
        connect_union_members(cells, ((Sink *)cells->sinks->pdata[i])->cell);
    for (guint i = 0; i < cells->calls->len; i++)
        prepend(origins, &node_of(origins, ((IndirectCall *)cells->calls->pdata[i])->first)->calls,
                cells->calls->pdata[i]);
    views_connect(cells);
    sow(origins, true);

    views_connect(cells);
    outside_connect(cells);
    memset(origins->nodes->data, 0, origins->nodes->len * sizeof(Node));
    origins->edge_count = 0;
    for (guint i = 0; i < cells->sinks->len; i++)
        prepend(origins, &node_of(origins, ((Sink *)cells->sinks->pdata[i])->cell)->sinks, cells->sinks->pdata[i]);
    g_autofree bool *wanted = find_wanted(cells);
    origins->wanted = wanted;
    sow(origins, false);
    origins->wanted = NULL;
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

const GSList *origins_edges_of(Origins *origins, CellId cell) {
    return node_of(origins, cell)->edges;
}
