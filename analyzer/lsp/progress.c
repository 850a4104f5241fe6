/* Each stretch of work has a token of its own. Editors handle messages in order, so it is used without waiting for
 * the answer to its creation. */
#include "lsp/progress.h"

static cJSON *new_token_params(const Progress *progress) {
    g_autofree char *token = g_strdup_printf("allocmatch/%d", progress->token);
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "token", token);
    return params;
}

/* Takes over `value`. */
static void send_value(Progress *progress, const char *kind, cJSON *value) {
    cJSON_AddStringToObject(value, "kind", kind);
    cJSON *params = new_token_params(progress);
    cJSON_AddItemToObject(params, "value", value);
    connection_notify(progress->connection, "$/progress", params);
}

void progress_begin(Progress *progress) {
    if (!progress->is_supported || progress->is_shown)
        return;
    progress->is_shown = true;
    progress->token++;
    progress->percentage = 0;
    connection_request(progress->connection, "window/workDoneProgress/create", new_token_params(progress));
    cJSON *value = cJSON_CreateObject();
    cJSON_AddStringToObject(value, "title", "Indexing");
    cJSON_AddNumberToObject(value, "percentage", 0);
    send_value(progress, "begin", value);
}

void progress_report(Progress *progress, unsigned done, unsigned total) {
    progress_begin(progress);
    unsigned percentage = done * 100 / total;
    if (!progress->is_shown || percentage <= progress->percentage)
        return;
    progress->percentage = percentage;
    g_autofree char *message = g_strdup_printf("%u/%u files", done, total);
    cJSON *value = cJSON_CreateObject();
    cJSON_AddStringToObject(value, "message", message);
    cJSON_AddNumberToObject(value, "percentage", percentage);
    send_value(progress, "report", value);
}

void progress_end(Progress *progress) {
    if (progress->is_shown)
        send_value(progress, "end", cJSON_CreateObject());
    progress->is_shown = false;
}
