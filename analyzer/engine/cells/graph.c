#include "engine/cells/graph.h"

void graph_spread_marks(const Cells *cells, bool *marks, Direction direction) {
    /* Each cell's edges as a list of their numbers, from 1. */
    g_autofree uint32_t *first = g_new0(uint32_t, cells->count), *next = g_new(uint32_t, cells->edges->len + 1);
    for (guint i = 1; i <= cells->edges->len; i++) {
        const Edge *edge = cells->edges->pdata[i - 1];
        uint32_t *head = &first[direction == ALONG_EDGES ? edge->from : edge->to];
        next[i] = *head;
        *head = i;
    }
    g_autofree CellId *pending = g_new(CellId, cells->count);
    uint32_t count = 0;
    for (CellId id = 1; id < cells->count; id++)
        if (marks[id])
            pending[count++] = id;
    while (count > 0) {
        for (uint32_t i = first[pending[--count]]; i; i = next[i]) {
            const Edge *edge = cells->edges->pdata[i - 1];
            CellId reached = direction == ALONG_EDGES ? edge->to : edge->from;
            if (!marks[reached])
                pending[count++] = reached;
            marks[reached] = true;
        }
    }
}
