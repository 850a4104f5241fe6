/* Turns what the runtime saw in an unmodified program into a report, for `allocmatch run`. */
#pragma once

#include "report/report.h"
#include "reproduce/observe/events.h"
#include "reproduce/workshop.h"

/* Why the runtime would see none of a program's allocations, or NULL. `blind_spot` is for what it would see only in
 * part.
 */
const char *observations_obstacle(const Workshop *workshop, const char *program, const char **blind_spot);

/* Adds a finding for each distinct fault, and a problem for each notice. `hidden_functions` are glob patterns. */
void observations_report(const EventLog *log, const Config *config, const char *const *hidden_functions,
                         Report *report);

/* Appends the Steps of a fault in the order in which they happened. */
void observations_steps(const Event *event, Arena *arena, GArray *steps);
