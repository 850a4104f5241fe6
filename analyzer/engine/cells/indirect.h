/* Calls through function pointers whose targets only the cells know. */
#pragma once

#include "engine/cells/cells.h"

/* Adds the edges, seeds and sinks of calling `target`. */
void indirect_add_target(Cells *cells, const Facts *facts, const IndirectCall *call, Function *target);
