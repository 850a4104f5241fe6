#include "engine/cells/views.h"

#include "engine/cells/graph.h"

static void connect(Cells *cells, CellId place, CellId view, uint64_t doubts) {
    cells_edge(cells, (Edge){.from = place, .to = view, .flags = FLOW_INTO_VIEW | doubts});
    cells_edge(cells, (Edge){.from = view, .to = place, .flags = FLOW_OUT_OF_VIEW | doubts});
}

/* The cells that something reads or writes. */
static bool *find_used(const Cells *cells) {
    bool *used = g_new0(bool, cells->count);
    for (guint i = 0; i < cells->edges->len; i++) {
        const Edge *edge = cells->edges->pdata[i];
        used[edge->from] = used[edge->to] = true;
    }
    for (guint i = 0; i < cells->seeds->len; i++)
        used[((const Seed *)cells->seeds->pdata[i])->cell] = true;
    for (guint i = 0; i < cells->sinks->len; i++)
        used[((const Sink *)cells->sinks->pdata[i])->cell] = true;
    return used;
}

/* Only a cell between two with used contents gets a view. So an allocator's result or a deallocator's parameter, which
 * every array passes, ties none of them together. */
void views_connect(Cells *cells) {
    guint cell_count = cells->count;
    g_autofree bool *used = find_used(cells), *offers = g_new(bool, cell_count), *needs = g_new(bool, cell_count);
    for (CellId id = 0; id < cell_count; id++)
        offers[id] = needs[id] = used[cells_at(cells, id)->contents];
    for (guint i = 0; i < cells->addresses->len; i++) {
        const Address *address = cells->addresses->pdata[i];
        offers[address->holder] |= used[address->place];
    }
    graph_spread_marks(cells, offers, ALONG_EDGES);
    graph_spread_marks(cells, needs, AGAINST_EDGES);
    for (guint i = 0, edge_count = cells->edges->len; i < edge_count; i++) {
        const Edge *edge = cells->edges->pdata[i];
        if (offers[edge->from] && needs[edge->to] && !(edge->flags & FLOW_OUT_OF_VIEW))
            connect(cells, cells_contents(cells, edge->from), cells_contents(cells, edge->to),
                    edge->flags & FLOW_CHOSEN);
    }
    for (guint i = 0; i < cells->addresses->len; i++) {
        const Address *address = cells->addresses->pdata[i];
        if (used[address->place] && needs[address->holder])
            connect(cells, address->place, cells_contents(cells, address->holder), 0);
    }
}
