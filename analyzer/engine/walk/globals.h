/* The values of globals that nothing writes. */
#pragma once

#include "engine/walk/walk.h"

/* Gives the value that the initializer left at the address, if the global still holds it. */
bool globals_load(Walk *walk, Value address, unsigned hints, Value *value);
