/* Judges each release of a cell against the pointers that reach it. Cells merge what different objects and moments
 * hold, so a misfit is a finding only where no fitting pairing explains it away. */
#pragma once

#include "engine/cells/origins.h"

void releases_judge(Cells *cells, Origins *origins, const Facts *facts, Faults *faults);
