/* The faults that are a step too few: a block never released, a placed object never destroyed. One path that omits the
 * step is enough, unless that path is in doubt; then no path of the function may take the step. */
#pragma once

#include "engine/walk/walk.h"

/* `ending` says how the storage ends: its cause, end, release and calls. */
void omissions_check_object(Walk *walk, State *state, const Entry *life, Fault ending);
void omissions_check_objects(Walk *walk, State *state, const Term *root, Fault ending);
/* At an exit, after collect_mark. */
void omissions_check_exit(Walk *walk, State *state, bool is_throwing);
void omissions_finish(Walk *walk);
