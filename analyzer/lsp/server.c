/* One thread does everything, since the analysis forks its workers. It takes in all that the editor has sent, then
 * analyses once. During a long run, the progress callback answers requests, so that no editor waits for indexing. */
#include "lsp/server.h"

#include "lsp/workspace.h"

#include <stdlib.h>

enum { POLL_MILLISECONDS = 1000, LONG_RUN_MILLISECONDS = 1000, SYNC_FULL = 1 };

typedef enum { STATE_NEW, STATE_SERVING, STATE_SHUT_DOWN } State;

struct Server {
    Connection *connection;
    Workspace *workspace;
    State state;
    bool has_exited;
    bool offers_actions;
    bool is_analysing;
    int64_t run_start, last_poll; /* in milliseconds */
};

/* `id` is NULL for a notification. False if the parameters are malformed. */
typedef bool Handler(Server *server, const cJSON *id, const cJSON *params);

static int64_t milliseconds_now(void) {
    return g_get_monotonic_time() / 1000;
}

static bool is_text(const cJSON *item, const char *text) {
    return g_strcmp0(cJSON_GetStringValue(item), text) == 0;
}

/* The client's first choice, so that it agrees with clangd on the same buffer. */
static Encoding choose_encoding(const cJSON *offered) {
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, offered) {
        if (is_text(name, "utf-8"))
            return ENCODING_UTF8;
        if (is_text(name, "utf-16"))
            break;
    }
    return ENCODING_UTF16;
}

/* Whole texts rather than increments: a message that is lost cannot leave the two sides apart for good. */
static void add_capabilities(const Server *server, cJSON *capabilities) {
    bool is_utf8 = server->workspace->encoding == ENCODING_UTF8;
    cJSON_AddStringToObject(capabilities, "positionEncoding", is_utf8 ? "utf-8" : "utf-16");
    cJSON *sync = cJSON_AddObjectToObject(capabilities, "textDocumentSync");
    cJSON_AddTrueToObject(sync, "openClose");
    cJSON_AddNumberToObject(sync, "change", SYNC_FULL);
    cJSON_AddFalseToObject(cJSON_AddObjectToObject(sync, "save"), "includeText");
    if (server->offers_actions) {
        cJSON *actions = cJSON_AddObjectToObject(capabilities, "codeActionProvider");
        cJSON_AddItemToArray(cJSON_AddArrayToObject(actions, "codeActionKinds"), cJSON_CreateString("quickfix"));
    }
}

static bool on_initialize(Server *server, const cJSON *id, const cJSON *params) {
    if (!cJSON_IsObject(params))
        return false;
    const cJSON *client = message_get(params, "capabilities");
    server->workspace->encoding = choose_encoding(message_get(client, "general.positionEncodings"));
    server->workspace->progress.is_supported = cJSON_IsTrue(message_get(client, "window.workDoneProgress"));
    server->offers_actions = cJSON_IsObject(message_get(client, "textDocument.codeAction.codeActionLiteralSupport"));
    server->state = STATE_SERVING;

    cJSON *result = cJSON_CreateObject();
    add_capabilities(server, cJSON_AddObjectToObject(result, "capabilities"));
    cJSON *information = cJSON_AddObjectToObject(result, "serverInfo");
    cJSON_AddStringToObject(information, "name", "allocmatch");
    cJSON_AddStringToObject(information, "version", ALLOCMATCH_VERSION);
    connection_reply(server->connection, id, result);
    return true;
}

static bool on_shutdown(Server *server, const cJSON *id, G_GNUC_UNUSED const cJSON *params) {
    server->state = STATE_SHUT_DOWN;
    connection_reply(server->connection, id, NULL);
    return true;
}

static Document *document_named(const Server *server, const cJSON *params) {
    return workspace_find(server->workspace, message_string(params, "textDocument.uri"));
}

static bool on_open(Server *server, G_GNUC_UNUSED const cJSON *id, const cJSON *params) {
    const char *uri = message_string(params, "textDocument.uri");
    const char *text = message_string(params, "textDocument.text");
    if (!uri || !text)
        return false;
    Document *document = workspace_open(server->workspace, uri, text);
    if (document)
        message_int(params, "textDocument.version", &document->version);
    return true;
}

static bool on_change(Server *server, G_GNUC_UNUSED const cJSON *id, const cJSON *params) {
    Document *document = document_named(server, params);
    if (!document)
        return true;
    workspace_touch(server->workspace, document);
    message_int(params, "textDocument.version", &document->version);
    const cJSON *changes = message_get(params, "contentChanges");
    const cJSON *change = NULL;
    cJSON_ArrayForEach(change, changes) {
        if (!document_change(document, change, server->workspace->encoding))
            return false;
    }
    return cJSON_IsArray(changes);
}

static bool on_files_changed(Server *server, G_GNUC_UNUSED const cJSON *id, G_GNUC_UNUSED const cJSON *params) {
    workspace_poll(server->workspace);
    return true;
}

static bool on_save(Server *server, const cJSON *id, const cJSON *params) {
    Document *document = document_named(server, params);
    if (document) {
        document->is_modified = false;
        document->is_published = false;
        workspace_touch(server->workspace, document);
    }
    return on_files_changed(server, id, params);
}

static bool on_close(Server *server, G_GNUC_UNUSED const cJSON *id, const cJSON *params) {
    Document *document = document_named(server, params);
    if (document)
        workspace_close(server->workspace, document);
    return true;
}

static bool wants_quick_fixes(const cJSON *params) {
    const cJSON *kinds = message_get(params, "context.only");
    const cJSON *kind = NULL;
    cJSON_ArrayForEach(kind, kinds) {
        if (is_text(kind, "quickfix") || is_text(kind, ""))
            return true;
    }
    return cJSON_GetArraySize(kinds) == 0;
}

static bool on_code_action(Server *server, const cJSON *id, const cJSON *params) {
    int first_line = 0;
    int last_line = 0;
    if (!message_int(params, "range.start.line", &first_line) || !message_int(params, "range.end.line", &last_line))
        return false;
    const Document *document = document_named(server, params);
    cJSON *actions = cJSON_CreateArray();
    if (document && !server->is_analysing && wants_quick_fixes(params))
        workspace_actions(server->workspace, document, first_line, last_line, actions);
    connection_reply(server->connection, id, actions);
    return true;
}

typedef struct {
    const char *name;
    bool is_request;
    State state; /* the only one in which it is allowed */
    Handler *handle;
} Method;

static const Method methods[] = {
    {"initialize", true, STATE_NEW, on_initialize},
    {"shutdown", true, STATE_SERVING, on_shutdown},
    {"textDocument/codeAction", true, STATE_SERVING, on_code_action},
    {"textDocument/didOpen", false, STATE_SERVING, on_open},
    {"textDocument/didChange", false, STATE_SERVING, on_change},
    {"textDocument/didSave", false, STATE_SERVING, on_save},
    {"textDocument/didClose", false, STATE_SERVING, on_close},
    {"workspace/didChangeWatchedFiles", false, STATE_SERVING, on_files_changed},
};

static const Method *find_method(const char *name, bool is_request) {
    for (const Method *method = methods; method < methods + G_N_ELEMENTS(methods); method++)
        if (method->is_request == is_request && g_str_equal(method->name, name))
            return method;
    return NULL;
}

static void handle_request(Server *server, const char *name, const cJSON *id, const cJSON *params) {
    const Method *method = find_method(name, true);
    Connection *connection = server->connection;
    if (method && method->state == server->state) {
        if (!method->handle(server, id, params))
            connection_refuse(connection, id, RPC_INVALID_PARAMS, "the parameters are malformed");
    } else if (server->state == STATE_NEW) {
        connection_refuse(connection, id, RPC_NOT_INITIALIZED, "the first request must be initialize");
    } else if (server->state == STATE_SHUT_DOWN) {
        connection_refuse(connection, id, RPC_INVALID_REQUEST, "the server is shut down");
    } else if (method) {
        connection_refuse(connection, id, RPC_INVALID_REQUEST, "the server is already initialized");
    } else {
        connection_refuse(connection, id, RPC_METHOD_NOT_FOUND, "the server has no such method");
    }
}

static void handle_notification(Server *server, const char *name, const cJSON *params) {
    const Method *method = find_method(name, false);
    if (method && method->state == server->state && !method->handle(server, NULL, params))
        g_printerr("allocmatch: ignored a malformed %s\n", method->name);
    server->has_exited |= g_str_equal(name, "exit");
}

void server_handle(Server *server, const cJSON *message) {
    const char *name = message_string(message, "method");
    const cJSON *id = message_get(message, "id");
    const cJSON *params = message_get(message, "params");
    bool has_valid_id = cJSON_IsString(id) || cJSON_IsNumber(id);
    if (name && has_valid_id)
        handle_request(server, name, id, params);
    else if (name && !id)
        handle_notification(server, name, params);
    else if (!name && message_get(message, "error")) /* our only request asks for a progress token */
        server->workspace->progress.is_supported = server->workspace->progress.is_shown = false;
    else if (name || !message_get(message, "result"))
        connection_refuse(server->connection, has_valid_id ? id : NULL, RPC_INVALID_REQUEST,
                          "the message needs a method, and a number or string as its id");
}

static bool is_request(const cJSON *message) {
    return message_get(message, "id") && message_get(message, "method");
}

static void handle_queued(Server *server, GList *link) {
    cJSON *message = link->data;
    g_queue_delete_link(&server->connection->messages, link);
    server_handle(server, message);
    cJSON_Delete(message);
}

static int exit_status(const Server *server) {
    return server->state == STATE_SHUT_DOWN ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Other notifications wait, since they change what is being analysed. A run cannot be broken off, so an editor that
 * leaves ends the process here. */
static void serve_during_run(Server *server) {
    while (connection_receive(server->connection, 0))
        continue;
    for (GList *link = server->connection->messages.head, *next = NULL; link; link = next) {
        next = link->next;
        if (is_request(link->data) || is_text(message_get(link->data, "method"), "exit"))
            handle_queued(server, link);
    }
    if (server->has_exited || server->connection->is_closed)
        exit(exit_status(server));
}

static void on_progress(unsigned done, unsigned total, G_GNUC_UNUSED const char *path, void *data) {
    Server *server = data;
    if (total <= 1)
        return;
    progress_report(&server->workspace->progress, done, total);
    if (milliseconds_now() - server->run_start >= LONG_RUN_MILLISECONDS)
        serve_during_run(server);
}

static bool needs_refresh(const Server *server) {
    return server->state == STATE_SERVING && server->workspace->is_stale;
}

static void refresh(Server *server) {
    server->run_start = milliseconds_now();
    server->is_analysing = true;
    workspace_refresh(server->workspace);
    server->is_analysing = false;
}

/* A request sees the effect of every notification before it. */
static void handle_first(Server *server) {
    GList *first = server->connection->messages.head;
    if (is_request(first->data) && needs_refresh(server))
        refresh(server);
    else
        handle_queued(server, first);
}

static void wait_or_work(Server *server) {
    int64_t until_poll = server->last_poll + POLL_MILLISECONDS - milliseconds_now();
    if (until_poll <= 0) {
        workspace_poll(server->workspace);
        server->last_poll = milliseconds_now();
    } else if (!needs_refresh(server)) {
        connection_receive(server->connection, (int)until_poll);
    } else if (!connection_receive(server->connection, 0)) {
        refresh(server);
    }
}

int server_run(Server *server) {
    while (!server->has_exited) {
        if (server->connection->messages.head)
            handle_first(server);
        else if (server->connection->is_closed)
            break;
        else
            wait_or_work(server);
    }
    return exit_status(server);
}

Server *server_new(Connection *connection, const LiveOptions *options) {
    Server *server = g_new0(Server, 1);
    server->connection = connection;
    server->workspace = workspace_new(connection, options);
    server->workspace->options.analysis.progress = on_progress;
    server->workspace->options.analysis.progress_data = server;
    return server;
}

void server_free(Server *server) {
    workspace_free(server->workspace);
    g_free(server);
}
