/* allocmatch rules */
#include "cli/cli.h"
#include "report/rule_page.h"

#include <stdio.h>

static void print_manual(void) {
    puts("<!-- Generated from rules/*.c by `allocmatch rules --markdown`. -->\n# Rules\n\n"
         "`allocmatch explain RULE` prints the same texts. Where several rules apply to one fault, the first is "
         "reported.\nSeverity follows the consequence, so it can differ from the usual one: an `error` crashes, "
         "corrupts the heap or skips\ndestructors, and a `warning` is something that programs commonly survive.\n\n"
         "| Rule | Usual severity | Fault |\n|---|---|---|");
    for (size_t i = 0; i < rule_count; i++) {
        const Rule *rule = all_rules[i];
        printf("| [%s](#%s) | %s | %s |\n", rule->id, rule->id, severity_name(rule->usual_severity), rule->summary);
    }
    for (size_t i = 0; i < rule_count; i++) {
        g_autofree char *page = rule_page(all_rules[i], PAGE_MARKDOWN);
        printf("\n%s", page);
    }
}

static int run_rules(Cli *cli) {
    gboolean markdown = false;
    const GOptionEntry own[] = {
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, "Print every rule's page as Markdown", NULL},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(cli, 0, own);
    if (markdown)
        print_manual();
    for (size_t i = 0; !markdown && i < rule_count; i++)
        printf("%-24s %-8s %s\n", all_rules[i]->id, severity_name(all_rules[i]->usual_severity), all_rules[i]->summary);
    return EXIT_CLEAN;
}

const Command command_rules = {"rules", "[--markdown]", "List the rules", run_rules};
