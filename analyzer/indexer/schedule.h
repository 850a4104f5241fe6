/* Has the workers parse units, on as many layers as pay for themselves and as the guards allow. */
#pragma once

#include "indexer/indexer.h"

/* Each unit ends with an entry or a failure. */
void schedule_parse(Indexer *indexer, const GPtrArray *units);
