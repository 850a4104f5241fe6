/* Finds placed objects that outlive their call tree and that nothing destroys. Which element a destructor call hits is
 * not known here, so any call that may reach an object counts as destroying it. */
#pragma once

#include "engine/cells/origins.h"

void placements_judge(Cells *cells, Origins *origins, const Facts *facts, Faults *faults);
