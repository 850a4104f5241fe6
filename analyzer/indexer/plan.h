/* Chooses the headers to precompile, from the text of the sources that are about to be parsed. */
#pragma once

#include "indexer/files.h"
#include "project/project.h"

typedef struct Planner Planner;

Planner *planner_new(Files *files, const char *root);
void planner_free(Planner *planner);

/* Sources with equal flags, and the lists to add directives to. Directives live as long as the planner. */
typedef struct {
    const SourceFile *const *sources;
    unsigned count;
    GPtrArray *standard; /* for a system layer; NULL if there will be none, so that `shared` takes those headers too */
    GPtrArray *shared;   /* for a project layer */
} PlanRequest;

/* Returns whether the sources include a large standard header. */
bool plan_layers(Planner *planner, const PlanRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Planner, planner_free)
