/* JSON-RPC over a byte stream, framed as the Language Server Protocol asks. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
} RpcError;

typedef struct {
    int input, output;
    GString *pending; /* bytes that make no whole frame yet */
    GQueue messages;  /* of cJSON objects, received and not yet handled */
    int last_request_id;
    bool is_closed; /* nothing more will arrive */
    char *failure;  /* why, unless the input simply ended */
} Connection;

Connection *connection_new(int input, int output);
void connection_free(Connection *connection);

/* Waits for bytes and queues the messages that they complete. False if the time passed in silence. */
bool connection_receive(Connection *connection, int timeout_milliseconds);

/* These take over `params` and `result`. A NULL id or result is sent as null. */
void connection_notify(Connection *connection, const char *method, cJSON *params);
void connection_request(Connection *connection, const char *method, cJSON *params);
void connection_reply(Connection *connection, const cJSON *id, cJSON *result);
void connection_refuse(Connection *connection, const cJSON *id, RpcError code, const char *reason);

/* The value at a dotted path of keys, or NULL. */
const cJSON *message_get(const cJSON *object, const char *path);
/* NULL unless the value there is a string. */
const char *message_string(const cJSON *object, const char *path);
/* False unless the value there is a number that fits. */
bool message_int(const cJSON *object, const char *path, int *value);
