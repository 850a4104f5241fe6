/* Decides what a run showed about a finding. */
#pragma once

#include "reproduce/observe/events.h"

/* The event that is this fault at these sites, or NULL. */
const Event *match_fault(const Finding *finding, const EventLog *log);
/* Whether the flagged line ran. */
bool match_is_reached(const Finding *finding, const EventLog *log);
