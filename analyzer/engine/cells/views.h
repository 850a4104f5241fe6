/* Where an address travels, the contents of its new cell are a view of the place that it points to: they show what the
 * place holds, and what is stored in them goes back to the place. Two places with one view stay apart. */
#pragma once

#include "engine/cells/cells.h"

/* Adds the edges of the views that the present edges imply, one level of indirection further each time. */
void views_connect(Cells *cells);
