/* Reachability over the edges between cells. */
#pragma once

#include "engine/cells/cells.h"

typedef enum { ALONG_EDGES, AGAINST_EDGES } Direction;

/* Marks every cell that a marked one leads to. `marks` has an item for each cell. */
void graph_spread_marks(const Cells *cells, bool *marks, Direction direction);
