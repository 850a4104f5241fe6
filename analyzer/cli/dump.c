/* allocmatch dump */
#include "ir/dump.h"
#include "cli/cli.h"
#include "support/save.h"

#include <unistd.h>

static int run_dump(Cli *cli) {
    cli_parse(cli, CLI_OPERANDS | CLI_PROJECT, NULL);
    if (!cli_index(cli, 0, 1))
        return EXIT_TROUBLE;
    unsigned count;
    const IrUnit *const *units = analysis_units(cli->project, &count);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (!analysis_selects_unit(cli->project, units[i]))
            continue;
        ir_dump_unit(g_string_truncate(text, 0), units[i]);
        if (!save_to_descriptor(STDOUT_FILENO, "standard output", text->str, text->len, &error))
            return cli_fail("%s", error->message);
    }
    return report_is_incomplete(cli->report) ? EXIT_TROUBLE : EXIT_CLEAN;
}

const Command command_dump = {"dump", "[PATH...] [OPTION...] [-- COMPILER FLAGS]",
                              "Print the intermediate representation, for debugging", run_dump};
