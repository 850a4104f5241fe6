/* The effects that a walk leaves for its callers, with like ones merged. */
#pragma once

#include "engine/walk/walk.h"

void pending_add(Walk *walk, const Effect *effect);
/* Simplifies the list by what the whole walk has shown. */
void pending_finish(Walk *walk);
