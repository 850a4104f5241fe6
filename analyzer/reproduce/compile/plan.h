/* Which probes a set of findings needs. */
#pragma once

#include "report/report.h"

/* Lines whose execution is logged. */
typedef struct {
    const char *path; /* resolved */
    uint32_t first, last;
    unsigned entry; /* the index of the finding in the report */
    bool is_hand_over;
} WatchedLines;

/* The sets hold plain names. Read-only once made, so compiling threads share it. */
typedef struct {
    GArray *lines;                 /* of WatchedLines */
    GHashTable *allocators;        /* functions whose results are followed */
    GHashTable *wrong_releasers;   /* functions that are said to get another family's blocks */
    GHashTable *double_releasers;  /* functions that are said to get a block twice */
    GHashTable *operators;         /* that are said to break the standard's contract */
    GHashTable *storage_variables; /* said to be too small for what is placed in them */
    GHashTable *storage_files;     /* where their uses are wrapped; resolved paths */
    bool lifetimes, double_destruction, throwing_constructors, leaks;
    bool library; /* the standard library's own new and delete expressions matter */
} Plan;

Plan *plan_new(const Report *report);
void plan_free(Plan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
