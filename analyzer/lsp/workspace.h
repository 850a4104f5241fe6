/* The open documents, the projects that they belong to, and the diagnostics that the editor has been given. */
#pragma once

#include "lsp/connection.h"
#include "lsp/live_project.h"
#include "lsp/progress.h"

typedef struct {
    Connection *connection;
    LiveOptions options;
    Encoding encoding;
    Progress progress;
    GPtrArray *documents;  /* of Document */
    GHashTable *projects;  /* key -> LiveProject */
    GHashTable *published; /* URI -> its cJSON array of diagnostics */
    char *shown_failure;
    bool is_stale; /* workspace_refresh has work to do */
} Workspace;

Workspace *workspace_new(Connection *connection, const LiveOptions *options);
void workspace_free(Workspace *workspace);

/* NULL if it is not open. */
Document *workspace_find(const Workspace *workspace, const char *uri);
/* NULL for what is not analysed: system headers and buffers that are no local file. */
Document *workspace_open(Workspace *workspace, const char *uri, const char *text);
void workspace_close(Workspace *workspace, Document *document);
/* To be called after each change to a document. */
void workspace_touch(Workspace *workspace, const Document *document);
/* Looks for changes on disk. */
void workspace_poll(Workspace *workspace);

/* Analyses what has changed and publishes the diagnostics that differ. Documents must not change meanwhile. */
void workspace_refresh(Workspace *workspace);
/* Appends the code actions for these lines, counted from 0. */
void workspace_actions(const Workspace *workspace, const Document *document, int first_line, int last_line,
                       cJSON *actions);
