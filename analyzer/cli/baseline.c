/* allocmatch baseline */
#include "cli/cli.h"
#include "cli/stale.h"
#include "support/text.h"

/* Entries for code that this run did not judge stay. Gives the number dropped. */
static unsigned drop_stale(const Cli *cli, Baseline *baseline) {
    unsigned kept = 0;
    for (unsigned i = 0; i < baseline->entries->len; i++) {
        const BaselineEntry *entry = baseline_entry(baseline, i);
        if (!stale_is_entry(cli, entry))
            *baseline_entry(baseline, kept++) = *entry;
    }
    unsigned dropped = baseline->entries->len - kept;
    g_array_set_size(baseline->entries, kept);
    return dropped;
}

static int update(Cli *cli, const char *path, bool only_prunes) {
    g_autoptr(GError) error = NULL;
    bool starts_afresh = path && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    cli->baseline =
        starts_afresh ? baseline_parse(path, "", 0, &error) : baseline_load(cli->result->root, path, &error);
    if (!cli->baseline)
        return cli_fail("%s; mend or remove that file", error->message);

    baseline_apply(cli->baseline, cli->report);
    unsigned dropped = drop_stale(cli, cli->baseline);
    if (!only_prunes)
        baseline_record(cli->baseline, cli->report);
    g_autofree char *printed = baseline_print(cli->baseline);
    g_autoptr(GString) text = g_string_new(printed);
    bool to_stdout = g_strcmp0(path, "-") == 0;
    if (!cli_write(to_stdout ? NULL : cli->baseline->path, text))
        return EXIT_TROUBLE;

    cli_show_problems(cli, cli->report);
    Style style = cli_style(cli, -1);
    g_autofree char *name = path ? g_strdup(path) : format_path(cli->report, &style, BASELINE_FILE_NAME);
    unsigned count = cli->baseline->entries->len;
    cli_note("%s holds %u finding%s (%u added, %u dropped)", name, count, plural(count),
             only_prunes ? 0 : cli->report->entries->len, dropped);
    return report_is_incomplete(cli->report) ? cli_fail("it lacks the code that could not be analysed") : EXIT_CLEAN;
}

static int run_baseline(Cli *cli) {
    g_autofree char *output = NULL;
    g_autofree char *baseline = NULL;
    gboolean prune = false;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The file to update (default: " BASELINE_FILE_NAME ")",
         "FILE"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline, "The same as --output", "FILE"},
        {"prune", 0, 0, G_OPTION_ARG_NONE, &prune, "Only drop stale entries; add none", NULL},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(cli, CLI_OPERANDS | CLI_PROJECT, own);
    return cli_analyse(cli) ? update(cli, output ? output : baseline, prune) : EXIT_TROUBLE;
}

const Command command_baseline = {"baseline", "[PATH...] [OPTION...] [-- COMPILER FLAGS]",
                                  "Accept today's findings, so that only new ones fail", run_baseline};
