/* Releases that no known pointer reaches, judged by their class alone: if it leaves only the program's own
 * objects to choose from, and the release suits none of them, it is wrong for whichever comes. */
#pragma once

#include "engine/faults.h"

void classes_judge(Faults *faults);
