/* Changes only mark projects as stale; a refresh does the work, so a burst of keystrokes costs one run. */
#include "lsp/workspace.h"

#include "lsp/view.h"

enum { MESSAGE_ERROR = 1 };

static GHashTable *new_diagnostics_table(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
}

Workspace *workspace_new(Connection *connection, const LiveOptions *options) {
    Workspace *workspace = g_new0(Workspace, 1);
    workspace->connection = connection;
    workspace->options = *options;
    workspace->progress.connection = connection;
    workspace->documents = g_ptr_array_new_with_free_func((GDestroyNotify)document_free);
    workspace->projects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)live_project_close);
    workspace->published = new_diagnostics_table();
    return workspace;
}

void workspace_free(Workspace *workspace) {
    g_hash_table_unref(workspace->published);
    g_hash_table_unref(workspace->projects);
    g_ptr_array_unref(workspace->documents);
    g_free(workspace->shown_failure);
    g_free(workspace);
}

Document *workspace_find(const Workspace *workspace, const char *uri) {
    for (unsigned i = 0; i < workspace->documents->len; i++) {
        Document *document = workspace->documents->pdata[i];
        if (g_strcmp0(document->uri, uri) == 0)
            return document;
    }
    return NULL;
}

/* Going to a definition opens these, and they are no project of the user's. */
static bool is_system_header(const char *path) {
    return g_str_has_prefix(path, "/usr/include/") || g_str_has_prefix(path, "/usr/local/include/") ||
           g_str_has_prefix(path, "/usr/lib/");
}

Document *workspace_open(Workspace *workspace, const char *uri, const char *text) {
    Document *document = workspace_find(workspace, uri);
    if (document)
        workspace_close(workspace, document);
    document = document_new(uri, text);
    if (document && is_system_header(document->path))
        g_clear_pointer(&document, document_free);
    if (document) {
        g_ptr_array_add(workspace->documents, document);
        workspace_touch(workspace, document);
    }
    return document;
}

void workspace_close(Workspace *workspace, Document *document) {
    workspace_touch(workspace, document);
    g_ptr_array_remove(workspace->documents, document);
}

static LiveProject *project_of(const Workspace *workspace, const Document *document) {
    return document->project ? g_hash_table_lookup(workspace->projects, document->project) : NULL;
}

/* A project also reads documents of others, such as a neighbour's header. */
static bool project_reads(const Workspace *workspace, const LiveProject *project, const Document *document) {
    return project_of(workspace, document) == project || watch_has(project->inputs, document->path);
}

void workspace_touch(Workspace *workspace, const Document *document) {
    g_autoptr(GList) projects = g_hash_table_get_values(workspace->projects);
    for (GList *link = projects; link; link = link->next) {
        LiveProject *project = link->data;
        project->is_stale |= project_reads(workspace, project, document);
    }
    workspace->is_stale = true;
}

static char *key_for(const Workspace *workspace, const char *directory) {
    const char *database = workspace->options.analysis.database;
    return database ? g_strdup(database) : analysis_project_key(directory);
}

/* Gives whether the project is to be closed: a database has come or gone, so its documents now belong to another. */
static gboolean poll_project(void *key, void *value, void *data) {
    LiveProject *project = value;
    Workspace *workspace = data;
    /* After a failure, nothing says which file will mend it. */
    if (project->report && !watch_poll(project->settings)) {
        project->is_stale |= watch_poll(project->inputs);
        workspace->is_stale |= project->is_stale;
        return false;
    }
    workspace->is_stale = true;
    g_autofree char *new_key = key_for(workspace, project->directory);
    if (!g_str_equal(new_key, key))
        return true;
    live_project_reopen(project);
    return false;
}

void workspace_poll(Workspace *workspace) {
    g_hash_table_foreach_remove(workspace->projects, poll_project, workspace);
}

static void assign_project(Workspace *workspace, Document *document) {
    g_autofree char *directory = g_path_get_dirname(document->path);
    g_free(document->project);
    document->project = key_for(workspace, directory);
    if (!project_of(workspace, document))
        g_hash_table_insert(workspace->projects, g_strdup(document->project),
                            live_project_open(&workspace->options, directory));
    project_of(workspace, document)->is_stale = true;
}

/* Gives whether the project is to be closed: it has neither an open document nor files of its own. */
static gboolean run_project(G_GNUC_UNUSED void *key, void *value, void *data) {
    LiveProject *project = value;
    Workspace *workspace = data;
    if (!project->is_stale)
        return false;
    g_autoptr(GPtrArray) documents = g_ptr_array_new();
    for (unsigned i = 0; i < workspace->documents->len; i++)
        if (project_reads(workspace, project, workspace->documents->pdata[i]))
            g_ptr_array_add(documents, workspace->documents->pdata[i]);
    if (project->analysis && !project->report)
        progress_begin(&workspace->progress);
    live_project_run(project, documents);
    progress_end(&workspace->progress);
    return documents->len == 0 && (!project->result || project->result->stats.units == 0);
}

static View view_of(const Workspace *workspace, const LiveProject *project) {
    return (View){project->report, workspace->documents, workspace->encoding};
}

static cJSON *diagnostics_at(GHashTable *diagnostics, const char *uri) {
    cJSON *list = g_hash_table_lookup(diagnostics, uri);
    if (!list) {
        list = cJSON_CreateArray();
        g_hash_table_insert(diagnostics, g_strdup(uri), list);
    }
    return list;
}

/* A file that is merely context matters only once it is open. */
static bool is_worth_showing(const View *view, const Problem *problem) {
    const char *path = problem->location.path;
    return path && !problem->is_remark && (problem->is_fatal || view_document(view, path));
}

static void collect_report(const Workspace *workspace, const LiveProject *project, GHashTable *diagnostics) {
    View view = view_of(workspace, project);
    for (unsigned i = 0; i < project->report->entries->len; i++) {
        const ReportEntry *entry = report_entry(project->report, i);
        g_autofree char *uri = view_uri(&view, entry->finding.location.path);
        cJSON_AddItemToArray(diagnostics_at(diagnostics, uri), view_finding(&view, entry));
    }
    for (unsigned i = 0; i < project->report->problems->len; i++) {
        const Problem *problem = &g_array_index(project->report->problems, Problem, i);
        if (!is_worth_showing(&view, problem) || !live_project_problem_is_lasting(project, problem))
            continue;
        g_autofree char *uri = view_uri(&view, problem->location.path);
        cJSON_AddItemToArray(diagnostics_at(diagnostics, uri), view_problem(&view, problem));
    }
}

static void show_failure(Workspace *workspace, const char *failure) {
    if (g_strcmp0(failure, workspace->shown_failure) == 0)
        return;
    g_free(workspace->shown_failure);
    workspace->shown_failure = g_strdup(failure);
    if (!failure)
        return;
    g_autofree char *message = g_strconcat("allocmatch: ", failure, NULL);
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "type", MESSAGE_ERROR);
    cJSON_AddStringToObject(params, "message", message);
    connection_notify(workspace->connection, "window/showMessage", params);
}

/* Gives a list for each open document, and for each other file that has a diagnostic. */
static GHashTable *collect_diagnostics(Workspace *workspace) {
    GHashTable *diagnostics = new_diagnostics_table();
    const char *failure = NULL;
    for (unsigned i = 0; i < workspace->documents->len; i++) {
        const Document *document = workspace->documents->pdata[i];
        const LiveProject *project = project_of(workspace, document);
        cJSON *list = diagnostics_at(diagnostics, document->uri);
        if (project->failure)
            failure = project->failure->message;
        if (project->failure && !project->report)
            cJSON_AddItemToArray(list, view_failure(failure));
    }
    show_failure(workspace, failure);
    g_autoptr(GList) projects = g_hash_table_get_values(workspace->projects);
    for (GList *link = projects; link; link = link->next)
        if (((const LiveProject *)link->data)->report)
            collect_report(workspace, link->data, diagnostics);
    return diagnostics;
}

/* `list` is NULL to clear the file's diagnostics. */
static void publish(Workspace *workspace, const char *uri, const cJSON *list) {
    Document *document = workspace_find(workspace, uri);
    const cJSON *before = g_hash_table_lookup(workspace->published, uri);
    bool is_same = list ? cJSON_Compare(before, list, true) : !before->child;
    if (is_same && (!document || document->is_published))
        return;
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "uri", uri);
    if (document) {
        cJSON_AddNumberToObject(params, "version", document->version);
        document->is_published = true;
    }
    cJSON_AddItemToObject(params, "diagnostics", list ? cJSON_Duplicate(list, true) : cJSON_CreateArray());
    connection_notify(workspace->connection, "textDocument/publishDiagnostics", params);
}

/* Clears first: when a file's URI changes its spelling, the editor may take both for the same file. */
static void publish_differences(Workspace *workspace) {
    GHashTable *diagnostics = collect_diagnostics(workspace);
    g_autoptr(GList) old_uris = g_hash_table_get_keys(workspace->published);
    for (GList *uri = old_uris; uri; uri = uri->next)
        if (!g_hash_table_contains(diagnostics, uri->data))
            publish(workspace, uri->data, NULL);
    g_autoptr(GList) uris = g_list_sort(g_hash_table_get_keys(diagnostics), (GCompareFunc)g_strcmp0);
    for (GList *uri = uris; uri; uri = uri->next)
        publish(workspace, uri->data, g_hash_table_lookup(diagnostics, uri->data));
    g_hash_table_unref(workspace->published);
    workspace->published = diagnostics;
}

void workspace_refresh(Workspace *workspace) {
    workspace->is_stale = false;
    for (unsigned i = 0; i < workspace->documents->len; i++)
        if (!project_of(workspace, workspace->documents->pdata[i]))
            assign_project(workspace, workspace->documents->pdata[i]);
    g_hash_table_foreach_remove(workspace->projects, run_project, workspace);
    publish_differences(workspace);
}

void workspace_actions(const Workspace *workspace, const Document *document, int first_line, int last_line,
                       cJSON *actions) {
    g_autoptr(GList) projects = g_hash_table_get_values(workspace->projects);
    for (GList *link = projects; link; link = link->next) {
        const LiveProject *project = link->data;
        View view = view_of(workspace, project);
        if (project->report && !project->is_stale)
            view_actions(&view, document, first_line, last_line, actions);
    }
}
