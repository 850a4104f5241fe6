/* allocmatch check */
#include "cli/cli.h"
#include "cli/fixing.h"
#include "cli/stale.h"

static int run_check(Cli *cli) {
    gboolean fix = false;
    gboolean diff = false;
    gboolean stale = false;
    const GOptionEntry own[] = {
        {"fix", 0, 0, G_OPTION_ARG_NONE, &fix, "Apply the fixes that are certain, and report what remains", NULL},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &diff, "Print those fixes as a patch instead of the report", NULL},
        {"stale", 0, 0, G_OPTION_ARG_NONE, &stale, "List suppressions and baseline entries that match nothing", NULL},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(cli, CLI_OPERANDS | CLI_PROJECT | CLI_REPORT | CLI_BASELINE, own);
    if (fix + diff + stale > 1)
        return cli_fail("give only one of --fix, --diff and --stale");
    if ((diff || stale) && g_array_index(cli->outputs, Output, 0).format != format_text)
        return cli_fail("%s prints in place of the report, so it takes no --format", diff ? "--diff" : "--stale");
    if (!cli_analyse(cli))
        return EXIT_TROUBLE;
    if (stale)
        return stale_list(cli);
    if ((fix && !fixing_apply(cli)) || (diff && !fixing_show_diff(cli)))
        return EXIT_TROUBLE;
    return cli_deliver(cli, cli->report);
}

const Command command_check = {"check", "[PATH...] [OPTION...] [-- COMPILER FLAGS]",
                               "Find mismatched allocations and releases", run_check};
