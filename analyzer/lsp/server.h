/* The language server: the protocol's life cycle and methods. */
#pragma once

#include "lsp/connection.h"
#include "lsp/live_project.h"

typedef struct Server Server;

/* The connection, and what the options point to, must outlive the server. */
Server *server_new(Connection *connection, const LiveOptions *options);
void server_free(Server *server);

/* Handles one message. It analyses nothing: that waits until the editor is quiet or asks for something. */
void server_handle(Server *server, const cJSON *message);
/* Serves until the editor leaves. Gives the exit status: 0 after a shutdown request, otherwise 1. */
int server_run(Server *server);
