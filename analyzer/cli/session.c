/* From parsed options to a report. */
#include "cli/cli.h"

bool cli_analyse(Cli *cli) {
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&cli->report, report_free);
    g_clear_pointer(&cli->result, analysis_result_free);
    if (!cli->project)
        cli->project = analysis_open(&cli->analysis, &error);
    if (cli->project)
        cli->result = analysis_run(cli->project, cli->overlays, cli->overlay_count, &error);
    cli_progress(0, 0, NULL, cli);
    if (cli->result && (cli->accepted & CLI_BASELINE) && !cli->no_baseline && !cli->baseline)
        cli->baseline = baseline_load(cli->result->root, cli->baseline_path, &error);
    if (error || !cli->result) {
        cli_fail("%s", error ? error->message : "the analysis failed");
        return false;
    }
    cli->report = report_new(cli->result->root, cli->overlays, cli->overlay_count);
    report_add_result(cli->report, cli->result);
    if (cli->baseline)
        baseline_apply(cli->baseline, cli->report);
    return true;
}

bool cli_index(Cli *cli, unsigned shard, unsigned shard_count) {
    g_autoptr(GError) error = NULL;
    if (!(cli->project = analysis_open(&cli->analysis, &error))) {
        cli_fail("%s", error->message);
        return false;
    }
    cli->result = analysis_index(cli->project, shard, shard_count);
    cli_progress(0, 0, NULL, cli);
    cli->report = report_new(cli->result->root, NULL, 0);
    report_add_result(cli->report, cli->result);
    cli_show_problems(cli, cli->report);
    return true;
}

void cli_clear(Cli *cli) {
    g_clear_pointer(&cli->report, report_free);
    g_clear_pointer(&cli->baseline, baseline_free);
    g_clear_pointer(&cli->result, analysis_result_free);
    g_clear_pointer(&cli->project, analysis_close);
    g_clear_pointer(&cli->outputs, g_array_unref);
    g_clear_pointer(&cli->arena, arena_free);
}
