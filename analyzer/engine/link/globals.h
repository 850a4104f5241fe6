/* Finds the globals that keep their initial value, so that conditions on them can be decided. */
#pragma once

#include "engine/link/program.h"

/* Sets Global.is_written wherever an address is used for anything but loading. */
void globals_find_writes(Program *program);
bool global_is_fixed(const Global *global);
