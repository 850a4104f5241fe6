/* allocmatch reproduce */
#include "reproduce/reproduce.h"
#include "cli/cli.h"

static int run_reproduce(Cli *cli) {
    g_autofree char *command = NULL, *scratch = NULL;
    g_auto(GStrv) link_flags = NULL;
    int seconds = 0;
    const GOptionEntry own[] = {
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &command, "Run this shell command instead of the project's programs",
         "COMMAND"},
        {"time-limit", 0, 0, G_OPTION_ARG_INT, &seconds, "Stop each run after this long (default: 10; 600 with --run)",
         "SECONDS"},
        {"link-arg", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &link_flags, "Add a linker flag, such as -lz; may be repeated",
         "FLAG"},
        {"scratch", 0, 0, G_OPTION_ARG_FILENAME, &scratch, "Make the scratch folder in this one", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(cli, CLI_OPERANDS | CLI_PROJECT | CLI_REPORT | CLI_BASELINE, own);
    if (seconds < 0)
        return cli_fail("--time-limit cannot be negative");
    if (!cli_analyse(cli))
        return EXIT_TROUBLE;
    const char *const no_flags[] = {NULL};
    ReproduceOptions options = {
        .command = command,
        .link_flags = link_flags ? (const char *const *)link_flags : no_flags,
        .scratch_parent = scratch,
        .seconds = (unsigned)seconds,
        .jobs = cli->analysis.jobs,
        .progress = cli->analysis.progress,
        .progress_data = cli->analysis.progress_data,
    };
    g_autoptr(GError) error = NULL;
    if (!reproduce(cli->report, cli->project, cli->result, &options, &error))
        return cli_fail("%s", error->message);
    return cli_deliver(cli, cli->report);
}

const Command command_reproduce = {"reproduce", "[PATH...] [OPTION...] [-- COMPILER FLAGS]",
                                   "Check, then build and run the flagged code to show each fault happening",
                                   run_reproduce};
