/* What the ways of reaching a finding share during one `reproduce`. */
#pragma once

#include "reproduce/compile/builder.h"
#include "reproduce/reproduce.h"

typedef struct {
    Report *report;
    Arena *arena;
    Workshop *workshop;
    const Catalog *catalog;
    const Plan *plan;
    const ReproduceOptions *options;
    Builder *builder;
    GHashTable *drivers; /* the texts that have been tried */
} Session;

/* A run of a program that we built. */
typedef struct {
    const Program *program;
    const char *subject, *driver;
    const char *directory;        /* of a repeat of the user's command; NULL for an empty one */
    const char *const *arguments; /* NULL-terminated, or NULL */
    const char *setting;          /* NAME=VALUE for the runtime, or NULL */
} Launch;

/* launch.c */
/* Moves text to the session's arena. */
const char *session_take(const Session *session, char *text);
const char *session_quote(const Session *session, const char *word);
/* Takes an environment, and gives it the runtime settings that every run has. */
char **session_environment(const Session *session, char **environment, const char *log);
unsigned session_seconds(const Session *session, bool is_users_command);
/* False for a program that holds none of the open findings, or that was not built, which is recorded. */
bool session_should_run(Session *session, const Program *program, const char *subject);
/* Runs a program and records what that shows. False if it took all its time. */
bool session_launch(Session *session, const Launch *launch);
/* Runs it again with allocations that fail, if an open finding may depend on that. */
void session_launch_short_of_memory(Session *session, const Launch *launch);

/* The ways, each in a file of its name. */
void via_mains(Session *session);
bool via_command(Session *session, GError **error);
void via_drivers(Session *session, unsigned index);
