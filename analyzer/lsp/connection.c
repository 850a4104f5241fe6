/* Frames are `Content-Length: N`, other headers, an empty line and N bytes of JSON. A bad body costs one message; a
 * bad header ends the connection, since the next frame can no longer be found. */
#include "lsp/connection.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_LIMIT = 8 << 10, BODY_LIMIT_MEGABYTES = 256, READ_SIZE = 64 << 10 };

static const char header_end[] = "\r\n\r\n";
static const char length_field[] = "Content-Length:";

Connection *connection_new(int input, int output) {
    Connection *connection = g_new0(Connection, 1);
    connection->input = input;
    connection->output = output;
    connection->pending = g_string_new(NULL);
    return connection;
}

void connection_free(Connection *connection) {
    g_queue_clear_full(&connection->messages, (GDestroyNotify)cJSON_Delete);
    g_string_free(connection->pending, TRUE);
    g_free(connection->failure);
    g_free(connection);
}

/* Takes over `failure`. */
static void fail(Connection *connection, char *failure) {
    connection->is_closed = true;
    g_free(connection->failure);
    connection->failure = failure;
}

static bool read_body_length(const char *header, size_t header_length, guint64 *length) {
    g_autofree char *text = g_strndup(header, header_length);
    g_auto(GStrv) fields = g_strsplit(text, "\r\n", -1);
    for (char **field = fields; *field; field++) {
        if (g_ascii_strncasecmp(*field, length_field, strlen(length_field)) != 0)
            continue;
        char *value = *field + strlen(length_field);
        return g_ascii_string_to_unsigned(g_strstrip(value), 10, 0, (guint64)BODY_LIMIT_MEGABYTES << 20, length, NULL);
    }
    return false;
}

static void queue_body(Connection *connection, const char *body, size_t length) {
    g_autofree char *text = g_strndup(body, length);
    cJSON *message = cJSON_ParseWithOpts(text, NULL, true);
    if (cJSON_IsObject(message)) {
        g_queue_push_tail(&connection->messages, message);
        return;
    }
    connection_refuse(connection, NULL, message ? RPC_INVALID_REQUEST : RPC_PARSE_ERROR,
                      "the message is not a JSON object");
    cJSON_Delete(message);
}

/* Gives the frame's size, or 0 if there is no whole frame. */
static size_t take_frame(Connection *connection, const char *bytes, size_t available) {
    const char *end = memmem(bytes, MIN(available, HEADER_LIMIT), header_end, strlen(header_end));
    if (!end && available < HEADER_LIMIT)
        return 0;
    guint64 length = 0;
    if (!end || !read_body_length(bytes, (size_t)(end - bytes), &length)) {
        fail(connection,
             g_strdup_printf("a message's header has no Content-Length of at most %d MB", BODY_LIMIT_MEGABYTES));
        return 0;
    }
    size_t body_start = (size_t)(end - bytes) + strlen(header_end);
    if (available - body_start < length)
        return 0;
    queue_body(connection, bytes + body_start, length);
    return body_start + length;
}

static void take_frames(Connection *connection) {
    GString *pending = connection->pending;
    size_t used = 0;
    for (size_t size = 1; size > 0; used += size)
        size = take_frame(connection, pending->str + used, pending->len - used);
    if (used > 0)
        g_string_erase(pending, 0, (gssize)used);
}

bool connection_receive(Connection *connection, int timeout_milliseconds) {
    struct pollfd input = {.fd = connection->input, .events = POLLIN};
    if (connection->is_closed || poll(&input, 1, timeout_milliseconds) <= 0)
        return false;
    char bytes[READ_SIZE];
    ssize_t count = TEMP_FAILURE_RETRY(read(connection->input, bytes, sizeof bytes));
    if (count > 0) {
        g_string_append_len(connection->pending, bytes, count);
        take_frames(connection);
    } else if (count == 0) {
        connection->is_closed = true;
    } else if (errno != EAGAIN) {
        fail(connection, g_strdup_printf("cannot read from the editor: %s", g_strerror(errno)));
    }
    return true;
}

static void write_all(Connection *connection, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t count = TEMP_FAILURE_RETRY(write(connection->output, bytes, length));
        if (count >= 0) {
            bytes += count;
            length -= (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = connection->output, .events = POLLOUT}, 1, -1);
        } else {
            fail(connection, g_strdup_printf("cannot write to the editor: %s", g_strerror(errno)));
            return;
        }
    }
}

/* Takes over the message. */
static void send_message(Connection *connection, cJSON *message) {
    cJSON_AddStringToObject(message, "jsonrpc", "2.0");
    char *printed = cJSON_PrintUnformatted(message);
    /* Names and paths from the user's files may be in any encoding. */
    g_autofree char *body = g_utf8_make_valid(printed, -1);
    g_autofree char *frame = g_strdup_printf("%s %zu%s%s", length_field, strlen(body), header_end, body);
    write_all(connection, frame, strlen(frame));
    cJSON_free(printed);
    cJSON_Delete(message);
}

static cJSON *new_call(const char *method, cJSON *params) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "method", method);
    cJSON_AddItemToObject(message, "params", params);
    return message;
}

void connection_notify(Connection *connection, const char *method, cJSON *params) {
    send_message(connection, new_call(method, params));
}

void connection_request(Connection *connection, const char *method, cJSON *params) {
    cJSON *message = new_call(method, params);
    cJSON_AddNumberToObject(message, "id", ++connection->last_request_id);
    send_message(connection, message);
}

static void send_response(Connection *connection, const cJSON *id, const char *key, cJSON *value) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObject(message, "id", id ? cJSON_Duplicate(id, true) : cJSON_CreateNull());
    cJSON_AddItemToObject(message, key, value);
    send_message(connection, message);
}

void connection_reply(Connection *connection, const cJSON *id, cJSON *result) {
    send_response(connection, id, "result", result ? result : cJSON_CreateNull());
}

void connection_refuse(Connection *connection, const cJSON *id, RpcError code, const char *reason) {
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    cJSON_AddStringToObject(error, "message", reason);
    send_response(connection, id, "error", error);
}

const cJSON *message_get(const cJSON *object, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        object = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, *key) : NULL;
    return object;
}

const char *message_string(const cJSON *object, const char *path) {
    return cJSON_GetStringValue(message_get(object, path));
}

bool message_int(const cJSON *object, const char *path, int *value) {
    const cJSON *number = message_get(object, path);
    if (!cJSON_IsNumber(number) || number->valuedouble < INT_MIN || number->valuedouble > INT_MAX)
        return false;
    *value = number->valueint;
    return true;
}
