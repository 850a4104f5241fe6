/* allocmatch explain */
#include "cli/cli.h"
#include "project/config.h"
#include "report/rule_page.h"

#include <stdio.h>

static int run_explain(Cli *cli) {
    cli_parse(cli, CLI_OPERANDS, NULL);
    const char *id = cli->operands[0];
    if (!id || cli->operands[1])
        return cli_fail("name one rule to explain; `allocmatch rules` lists them");
    const Rule *rule = rule_find(id);
    if (!rule)
        return cli_fail("unknown rule \"%s\"; did you mean \"%s\"?", id, config_nearest_rule(id)->id);
    g_autofree char *page = rule_page(rule, PAGE_TEXT);
    fputs(page, stdout);
    return EXIT_CLEAN;
}

const Command command_explain = {"explain", "RULE", "Describe a rule, with a wrong and a right example", run_explain};
