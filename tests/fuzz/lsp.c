/* The language server's frames and messages. Nothing is analysed, so no file that an input names is read. */
#include "lsp/server.h"
#include "support/fuzz.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void handle_all(Server *server, Connection *connection) {
    for (cJSON *message; (message = g_queue_pop_head(&connection->messages));) {
        server_handle(server, message);
        cJSON_Delete(message);
    }
}

/* Most mutations spoil a frame's length, so each line of the input is also tried as a message of its own. */
static void queue_lines(Connection *connection, const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; line && *line; line++) {
        cJSON *message = cJSON_Parse(*line);
        if (message)
            g_queue_push_tail(&connection->messages, message);
    }
}

static void discard(G_GNUC_UNUSED const char *text) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_set_printerr_handler(discard);
    int input = memfd_create("input", 0);
    int output = open("/dev/null", O_WRONLY);
    if (input < 0 || output < 0 || pwrite(input, data, size, 0) != (ssize_t)size)
        abort();

    Connection *connection = connection_new(input, output);
    Server *server = server_new(connection, &(LiveOptions){0});
    while (connection_receive(connection, 0))
        handle_all(server, connection);
    queue_lines(connection, data, size);
    handle_all(server, connection);

    server_free(server);
    connection_free(connection);
    close(input);
    close(output);
    return 0;
}
