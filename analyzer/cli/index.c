/* allocmatch index */
#include "cli/cli.h"
#include "support/text.h"

/* K/N, with K from 1. */
static bool read_shard(const char *text, guint64 *shard, guint64 *count) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    return g_strv_length(parts) == 2 && g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, count, NULL) &&
           g_ascii_string_to_unsigned(parts[0], 10, 1, *count, shard, NULL);
}

static int run_index(Cli *cli) {
    g_autofree char *shard_text = NULL;
    const GOptionEntry own[] = {
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard_text, "Parse only part K of N, counting from 1", "K/N"},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(cli, CLI_OPERANDS | CLI_PROJECT, own);
    guint64 shard = 1;
    guint64 count = 1;
    if (shard_text && !read_shard(shard_text, &shard, &count))
        return cli_fail("--shard takes K/N with K from 1 to N, such as 2/4, not '%s'", shard_text);
    if (cli->analysis.no_cache)
        return cli_fail("index only fills the cache, so it takes no --no-cache");
    if (!cli_index(cli, (unsigned)shard - 1, (unsigned)count))
        return EXIT_TROUBLE;
    const AnalysisStats *stats = &cli->result->stats;
    if (stats->cache_failure)
        return cli_fail("cannot write the cache: %s", stats->cache_failure);
    cli_note("indexed %u file%s (%u parsed, %u cached)", stats->units, plural(stats->units), stats->parsed_units,
             stats->cached_units);
    return report_is_incomplete(cli->report) ? EXIT_TROUBLE : EXIT_CLEAN;
}

const Command command_index = {"index", "[-p DIR] [--shard K/N] [OPTION...]",
                               "Parse a project, or a part of it, into the cache", run_index};
