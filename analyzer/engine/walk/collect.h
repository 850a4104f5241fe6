/* Finds what a path can still reach, and drops the entries about the rest. */
#pragma once

#include "engine/walk/walk.h"

/* Stamps the terms that the registers, the inputs and the globals can reach; unless the function
 * is ending, those that its locals can, too. */
void collect_mark(Walk *walk, const State *state, bool is_ending);
bool collect_is_marked(const Walk *walk, const Term *term);
/* Until the function ends, lost blocks stay: the path may yet halt, and then nothing leaks. */
void collect_sweep(Walk *walk, State *state, bool is_ending);

/* Does both if a long chain of tests has piled up facts. */
void collect_if_crowded(Walk *walk, State *state);
