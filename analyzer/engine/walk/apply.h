/* Applies a callee's summary to one path of the caller. */
#pragma once

#include "engine/walk/translate.h"

/* Replays the effects, then continues the path once per outcome that it allows. Gives false, with the path unused,
 * if none is allowed only because the summary is partial. */
bool apply_summary(const Translation *translation, State *state, Paths *paths);
