/* Turns runs, and failures to build, into the `reproduction` of a report's entries. A verdict only ever improves. */
#pragma once

#include "report/report.h"
#include "reproduce/observe/events.h"
#include "reproduce/workshop.h"

/* One run of something. */
typedef struct {
    const char *subject; /* "main in src/app.c" */
    const char *ending;  /* "crashed (Aborted)", or NULL after a clean exit */
    const char *command, *debug_command;
    const char *program, *driver; /* files of the scratch folder, or NULL */
    GHashTable *concerns;         /* the indexes of the entries that it was meant for; NULL for all */
    EventLog log;
} Trial;

/* A run confirms any finding that it shows, but counts against only those that it concerns. */
void verdict_from_trial(Report *report, Workshop *workshop, const Trial *trial);
void verdict_record(Report *report, unsigned index, ReproductionStatus status, const char *detail);

/* Open means not yet confirmed. */
bool verdict_is_open(const Report *report, unsigned index);
bool verdict_any_open(const Report *report);
