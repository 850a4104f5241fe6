/* A library's users are not in the project, but they too can only give its functions objects that they got from it. So
 * the objects of a class that its functions hand out may come back through any parameter of that class. */
#pragma once

#include "engine/cells/cells.h"

void outside_connect(Cells *cells);
