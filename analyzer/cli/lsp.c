/* allocmatch lsp: the language server, on standard input and output. */
#include "cli/cli.h"
#include "lsp/server.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Gives a private copy of standard output, whose place standard error takes: one stray byte from a library or a
 * worker would break the protocol. */
static int take_standard_output(void) {
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return output >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 ? output : -1;
}

static int run(Cli *cli) {
    gboolean uses_stdio = FALSE;
    const GOptionEntry own[] = {
        {"stdio", 0, 0, G_OPTION_ARG_NONE, &uses_stdio, "Accepted for editors that pass it; it is the only transport",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(cli, CLI_PROJECT | CLI_BASELINE, own);
    int output = take_standard_output();
    if (output < 0)
        return cli_fail("cannot use standard output: %s", g_strerror(errno));
    if (isatty(STDIN_FILENO))
        cli_note("this command is for an editor to start; waiting for Language Server Protocol messages");

    LiveOptions options = {cli->analysis, cli->baseline_path, cli->no_baseline};
    options.analysis.paths = NULL;
    /* Each project has a directory of its own, but the options are relative to ours. */
    const char **paths[] = {&options.analysis.database, &options.analysis.cache_directory, &options.baseline_path};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *absolute = *paths[i] ? g_canonicalize_filename(*paths[i], NULL) : NULL;
        *paths[i] = absolute ? arena_strdup(cli->arena, absolute) : NULL;
    }

    Connection *connection = connection_new(STDIN_FILENO, output);
    Server *server = server_new(connection, &options);
    int status = server_run(server);
    if (connection->failure)
        status = cli_fail("%s", connection->failure);
    server_free(server);
    connection_free(connection);
    return status;
}

const Command command_lsp = {"lsp", "[OPTION...]", "Serve an editor over the Language Server Protocol", run};
