/* A baseline: the findings that a project has accepted for now. */
#pragma once

#include "report/report.h"

#define BASELINE_FILE_NAME ".allocmatch-baseline.jsonl"

typedef struct {
    const char *path, *function, *rule, *id;
    const char *origin; /* the origin's file if that is another of the project, else NULL */
    uint32_t line;      /* in the baseline file */
    bool is_used;
} BaselineEntry;

typedef struct {
    Arena *arena;
    const char *path;
    GArray *entries; /* of BaselineEntry */
} Baseline;

/* With a NULL `path`, the one at `root`, which is empty if the project has none. NULL if it cannot be read. */
Baseline *baseline_load(const char *root, const char *path, GError **error);
Baseline *baseline_parse(const char *path, const char *text, size_t length, GError **error);
void baseline_free(Baseline *baseline);

/* Drops the report's entries that the baseline holds, each recorded entry excusing one, and marks those as used. */
void baseline_apply(Baseline *baseline, Report *report);

/* Adds the report's entries. */
void baseline_record(Baseline *baseline, const Report *report);
/* Sorts the entries and gives the file's text. */
char *baseline_print(Baseline *baseline);

static inline BaselineEntry *baseline_entry(const Baseline *baseline, unsigned index) {
    return &g_array_index(baseline->entries, BaselineEntry, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)
