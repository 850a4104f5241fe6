/* check --stale */
#include "cli/stale.h"

#include "project/config.h"
#include "report/suppression.h"
#include "support/path.h"
#include "support/text.h"

#include <unistd.h>

static bool is_selected(const Cli *cli, const char *path) {
    g_autofree char *absolute = path_absolute(cli->result->root, path);
    for (char **operand = cli->operands; *operand; operand++) {
        g_autofree char *selected = path_resolve(cli->directory, *operand);
        if (path_is_within(absolute, selected))
            return true;
    }
    return !cli->operands[0];
}

/* A file that exists but was not read may belong to another configuration of the build. */
static bool was_analysed_or_is_gone(const Cli *cli, const char *path) {
    for (unsigned i = 0; i < cli->result->problem_count; i++) {
        const Problem *problem = &cli->result->problems[i];
        if (problem->is_fatal || (!problem->is_remark && g_strcmp0(problem->location.path, path) == 0))
            return false;
    }
    g_autofree char *absolute = path_absolute(cli->result->root, path);
    return g_strv_contains(cli->result->files, path) || !g_file_test(absolute, G_FILE_TEST_EXISTS);
}

static bool can_judge(const Cli *cli, const char *path) {
    return is_selected(cli, path) && was_analysed_or_is_gone(cli, path);
}

bool stale_is_entry(const Cli *cli, const BaselineEntry *entry) {
    return !entry->is_used && can_judge(cli, entry->path) &&
           (!entry->origin || was_analysed_or_is_gone(cli, entry->origin));
}

static char *describe_suppression(const Suppression *suppression) {
    if (!*suppression->name)
        return g_strdup("this comment suppresses nothing, because it names no rule");
    if (!rule_find(suppression->name))
        return g_strdup_printf("unknown rule \"%s\"; did you mean \"%s\"?", suppression->name,
                               config_nearest_rule(suppression->name)->id);
    return g_strdup_printf("stale suppression: there is no %s here", suppression->name);
}

static unsigned list_suppressions(Cli *cli, GString *out, const Style *style, const char *path) {
    GArray *suppressions = report_suppressions(cli->report, path);
    unsigned count = 0;
    for (unsigned i = 0; i < suppressions->len; i++) {
        const Suppression *suppression = &g_array_index(suppressions, Suppression, i);
        if (suppression->is_used || !can_judge(cli, path))
            continue;
        g_autofree char *message = describe_suppression(suppression);
        format_text_line(out, cli->report, style, &suppression->location, LABEL_WARNING, message);
        count++;
    }
    return count;
}

static unsigned list_baseline(const Cli *cli, GString *out, const Style *style) {
    g_autofree char *file = g_canonicalize_filename(cli->baseline->path, cli->directory);
    unsigned count = 0;
    for (unsigned i = 0; i < cli->baseline->entries->len; i++) {
        const BaselineEntry *entry = baseline_entry(cli->baseline, i);
        if (!stale_is_entry(cli, entry))
            continue;
        g_autofree char *message = g_strdup_printf("stale baseline entry: %s in %s%s%s", entry->rule, entry->path,
                                                   entry->function ? ", " : "", entry->function ? entry->function : "");
        format_text_line(out, cli->report, style, &(Location){.path = file, .line = entry->line}, LABEL_WARNING,
                         message);
        count++;
    }
    return count;
}

int stale_list(Cli *cli) {
    cli_show_problems(cli, cli->report);
    if (report_is_incomplete(cli->report))
        return cli_fail("cannot tell what is stale while some code is not analysed");
    const char *path = g_array_index(cli->outputs, Output, 0).path;
    Style style = cli_style(cli, path ? -1 : STDOUT_FILENO);
    g_autoptr(GString) out = g_string_new(NULL);
    unsigned comments = 0;
    for (const char *const *file = cli->result->files; *file; file++)
        if (!config_excludes(cli->result->config, *file))
            comments += list_suppressions(cli, out, &style, *file);
    unsigned entries = cli->baseline ? list_baseline(cli, out, &style) : 0;
    if (!cli_write(path, out))
        return EXIT_TROUBLE;
    if (!cli->quiet)
        cli_note("%u stale suppression%s, %u stale baseline entr%s%s", comments, plural(comments), entries,
                 entries == 1 ? "y" : "ies", entries ? "; `allocmatch baseline --prune` drops those" : "");
    return comments + entries && !cli->never_fails ? EXIT_FINDINGS : EXIT_CLEAN;
}
