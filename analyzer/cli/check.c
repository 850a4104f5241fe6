/* allocmatch check */
#include "cli/cli.h"
#include "cli/fixing.h"
#include "cli/stale.h"
#include "project/staged.h"

static int check_staged(Cli *cli) {
    if (cli->operands[0])
        return cli_fail("--staged chooses the files itself, so it takes no PATH");
    g_autoptr(GError) error = NULL;
    const Staged *staged = staged_read(cli->directory, cli->arena, &error);
    if (!staged)
        return cli_fail("%s", error->message);
    cli->analysis.paths = staged->paths;
    cli->overlays = staged->overlays;
    cli->overlay_count = staged->overlay_count;
    if (!staged->paths[0]) {
        cli->quiet = true;
        cli->report = report_new(staged->top, NULL, 0);
    } else if (!cli_analyse(cli)) {
        return EXIT_TROUBLE;
    }
    return cli_deliver(cli, cli->report);
}

static int run_check(Cli *cli) {
    gboolean fix = false;
    gboolean diff = false;
    gboolean stale = false;
    gboolean staged = false;
    const GOptionEntry own[] = {
        {"fix", 0, 0, G_OPTION_ARG_NONE, &fix, "Apply the fixes that are certain, and report what remains", NULL},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &diff, "Print those fixes as a patch instead of the report", NULL},
        {"stale", 0, 0, G_OPTION_ARG_NONE, &stale, "List suppressions and baseline entries that match nothing", NULL},
        {"staged", 0, 0, G_OPTION_ARG_NONE, &staged, "Check what git is about to commit", NULL},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(cli, CLI_OPERANDS | CLI_PROJECT | CLI_REPORT | CLI_BASELINE, own);
    if (fix + diff + stale + staged > 1)
        return cli_fail("give only one of --fix, --diff, --stale and --staged");
    if (staged)
        return check_staged(cli);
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
