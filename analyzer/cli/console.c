/* What the user sees: reports, and on standard error the progress line, problems and a summary. */
#include "cli/cli.h"
#include "support/save.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static G_GNUC_PRINTF(2, 0) void say(const char *prefix, const char *format, va_list arguments) {
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autoptr(GString) line = g_string_new(prefix);
    text_append_visible(line, message, -1);
    fprintf(stderr, "%s\n", line->str);
}

int cli_flush(int status) {
    return fflush(stdout) != 0 || ferror(stdout) ? cli_fail("cannot write standard output: %s", g_strerror(errno))
                                                 : status;
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("allocmatch: error: ", format, arguments);
    va_end(arguments);
    return EXIT_TROUBLE;
}

void cli_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("allocmatch: ", format, arguments);
    va_end(arguments);
}

void cli_progress(unsigned done, unsigned total, const char *path, void *data) {
    enum { INTERVAL = G_USEC_PER_SEC / 10 };
    Cli *cli = data;
    int64_t now = g_get_real_time();
    if (done >= total) {
        if (cli->progress_time)
            fputs(CLEAR_LINE, stderr);
        cli->progress_time = 0;
    } else if (now - MAX(cli->start_time, cli->progress_time) >= INTERVAL) {
        g_autoptr(GString) name = g_string_new(NULL);
        text_append_visible(name, path ? path : "", -1);
        /* Wrapping is switched off meanwhile, because only one row can be erased. */
        fprintf(stderr, CLEAR_LINE "\033[?7l[%u/%u] %s\033[?7h", done, total, name->str);
        cli->progress_time = now;
    }
}

Style cli_style(const Cli *cli, int descriptor) {
    const char *no_color = g_getenv("NO_COLOR");
    bool suits_color =
        descriptor >= 0 && isatty(descriptor) && !(no_color && *no_color) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (Style){cli->directory, cli->color == COLOR_AUTO ? suits_color : cli->color == COLOR_ALWAYS};
}

bool cli_write(const char *path, const GString *text) {
    g_autoptr(GError) error = NULL;
    if (path ? save_file(path, text->str, text->len, &error)
             : save_to_descriptor(STDOUT_FILENO, "standard output", text->str, text->len, &error))
        return true;
    cli_fail("%s", error->message);
    return false;
}

static bool write_output(const Cli *cli, const Report *report, const Output *output) {
    bool to_stderr = !output->path && cli->text_to_stderr && output->format == format_text;
    int stream = to_stderr ? STDERR_FILENO : STDOUT_FILENO;
    Style style = cli_style(cli, output->path ? -1 : stream);
    g_autoptr(GString) text = g_string_new(NULL);
    output->format(text, report, &style);
    return to_stderr ? fputs(text->str, stderr) >= 0 : cli_write(output->path, text);
}

void cli_show_problems(const Cli *cli, const Report *report) {
    enum { MOST_NOTES = 3 };
    Style style = cli_style(cli, STDERR_FILENO);
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned notes = 0;
    for (unsigned i = 0; i < report->problems->len; i++) {
        const Problem *problem = report_problem(report, i);
        if (problem->is_fatal || cli->stats || !cli->result || (!cli->quiet && ++notes <= MOST_NOTES))
            format_text_problem(text, report, &style, problem);
    }
    fputs(text->str, stderr);
    if (notes > MOST_NOTES)
        cli_note("%u more note%s; --stats shows all", notes - MOST_NOTES, plural(notes - MOST_NOTES));
}

/* ---- The summary ---- */

typedef struct {
    unsigned errors, warnings, fixable, confirmed, tried;
} Tally;

static Tally tally(const Report *report) {
    Tally count = {0};
    for (unsigned i = 0; i < report->entries->len; i++) {
        const ReportEntry *entry = report_entry(report, i);
        count.errors += entry->finding.severity == SEVERITY_ERROR;
        count.warnings += entry->finding.severity == SEVERITY_WARNING;
        count.fixable += entry->fix != NULL;
        count.confirmed += entry->reproduction.status == REPRODUCTION_CONFIRMED;
        count.tried += entry->reproduction.status != REPRODUCTION_NOT_TRIED;
    }
    return count;
}

static void append_count(GString *summary, unsigned count, const char *what) {
    if (count)
        g_string_append_printf(summary, "; %u %s", count, what);
}

static void append_file_count(GString *summary, const AnalysisStats *stats) {
    g_string_append(summary, " in ");
    if (stats->skipped_units)
        g_string_append_printf(summary, "%u of ", stats->units - stats->skipped_units);
    g_string_append_printf(summary, "%u file%s", stats->units, plural(stats->units));
}

static void show_summary(const Cli *cli, const Report *report, Tally count) {
    g_autoptr(GString) summary = g_string_new(NULL);
    if (count.errors)
        g_string_append_printf(summary, "%u error%s%s", count.errors, plural(count.errors), count.warnings ? ", " : "");
    if (count.warnings)
        g_string_append_printf(summary, "%u warning%s", count.warnings, plural(count.warnings));
    if (!summary->len)
        g_string_append(summary, report_is_incomplete(report) ? "nothing found so far" : "no findings");
    if (cli->result)
        append_file_count(summary, &cli->result->stats);
    if (count.tried)
        g_string_append_printf(summary, "; %u confirmed", count.confirmed);
    append_count(summary, count.fixable, "fixable with `check --fix`");
    append_count(summary, report->suppressed_count, "suppressed");
    append_count(summary, report->baselined_count, "in the baseline");
    if (cli->result) {
        unsigned skipped = cli->result->stats.skipped_units;
        unsigned coarse = cli->result->stats.over_budget_functions;
        append_count(summary, skipped, skipped == 1 ? "context file skipped" : "context files skipped");
        append_count(summary, coarse,
                     coarse == 1 ? "large function followed coarsely" : "large functions followed coarsely");
    }
    if (report_is_incomplete(report))
        g_string_append(summary, "; INCOMPLETE: see the errors above");
    cli_note("%s", summary->str);
}

static void show_stats(const Cli *cli) {
    const AnalysisStats *stats = &cli->result->stats;
    cli_note("units: %u (%u parsed, %u cached, %u skipped)", stats->units, stats->parsed_units, stats->cached_units,
             stats->skipped_units);
    cli_note("functions: %u (%u over budget)", stats->functions, stats->over_budget_functions);
    cli_note("seconds: %.3f parsing, %.3f engine (CPU); %.3f elapsed", stats->parse_seconds, stats->engine_seconds,
             (double)(g_get_real_time() - cli->start_time) / G_USEC_PER_SEC);
}

int cli_deliver(Cli *cli, const Report *report) {
    bool is_delivered = true;
    for (unsigned i = 0; i < cli->outputs->len; i++)
        is_delivered &= write_output(cli, report, &g_array_index(cli->outputs, Output, i));
    cli_show_problems(cli, report);
    Tally count = tally(report);
    if (cli->stats && cli->result)
        show_stats(cli);
    if (!cli->quiet)
        show_summary(cli, report, count);
    if (!is_delivered || report_is_incomplete(report))
        return EXIT_TROUBLE;
    bool fails = count.errors || (count.warnings && cli->fail_on == SEVERITY_WARNING);
    return fails && !cli->never_fails ? EXIT_FINDINGS : EXIT_CLEAN;
}
