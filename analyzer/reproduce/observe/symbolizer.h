/* Turns the addresses in the runtime's events into source positions. */
#pragma once

#include "reproduce/observe/events.h"
#include "reproduce/workshop.h"

/* Reads a log and gives every site its frames. Paths are relative to `root` if they lie in it. */
EventLog symbolized_events(const Workshop *workshop, const char *log, const char *root);
