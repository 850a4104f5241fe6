/* Carries each known pointer along the edges to every cell that it can reach. */
#pragma once

#include "engine/cells/cells.h"

/* A seed's pointer in some cell. */
typedef struct Origin {
    const Pointee *pointee;
    const Tags *tags;
    const Seed *seed;
    const struct Origin *from;
    const Trail *travels; /* on the last edge */
    struct Origin *next;  /* in the same cell */
    CellId cell;
    uint32_t flags;
} Origin;

typedef struct Origins Origins;

/* Adds the sinks and edges of calls through function pointers to `cells` as their targets become known. */
Origins *origins_solve(Cells *cells, const Facts *facts);
void origins_free(Origins *origins);

const Origin *origins_in(Origins *origins, CellId cell);
/* What leaves a cell, as lists of Edge and of Sink. */
const GSList *origins_edges_of(Origins *origins, CellId cell);
const GSList *origins_sinks_of(Origins *origins, CellId cell);

typedef enum { TAGS_SAY_NOTHING, TAGS_AGREE, TAGS_DISAGREE } Agreement;
Agreement tags_compare(const Cells *cells, const Tags *held, const Tags *required);
