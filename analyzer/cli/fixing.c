/* Tries fixes out in memory before it shows or writes them. */
#include "cli/fixing.h"

#include "report/patch.h"
#include "support/path.h"
#include "support/text.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Trying out ---- */

/* Leaks and double frees do not count: a mismatch can hide them, so mending it may bring them to light. */
static unsigned count_faults(const AnalysisResult *result) {
    unsigned count = result->problem_count;
    for (unsigned i = 0; i < result->finding_count; i++)
        count += result->findings[i].rule != &rule_leak && result->findings[i].rule != &rule_double_free;
    return count;
}

static AnalysisResult *analyse_patched(Cli *cli, const GArray *patch) {
    g_autoptr(Arena) arena = arena_new();
    Overlay *overlays = ARENA_NEW(arena, Overlay, patch->len);
    for (unsigned i = 0; i < patch->len; i++) {
        const FilePatch *file = &g_array_index(patch, FilePatch, i);
        g_autofree char *path = path_absolute(cli->report->root, file->source->path);
        g_autoptr(GString) text = patch_apply(file);
        overlays[i] = (Overlay){arena_strdup(arena, path), arena_copy(arena, text->str, text->len + 1), text->len};
    }
    AnalysisResult *result = analysis_run(cli->project, overlays, patch->len, NULL);
    cli_progress(0, 0, NULL, cli);
    return result;
}

static GArray *patch_of(const GPtrArray *fixes) {
    return patch_new((const Fix *const *)fixes->pdata, fixes->len);
}

/* Whether the code still compiles, with a fault less for each fix. */
static bool stands(Cli *cli, const GPtrArray *fixes) {
    g_autoptr(GArray) patch = patch_of(fixes);
    g_autoptr(AnalysisResult) result = analyse_patched(cli, patch);
    return result && result->problem_count <= cli->result->problem_count &&
           count_faults(result) + fixes->len <= count_faults(cli->result);
}

/* All at once if they stand, which is usual; else by halves. */
static void accept_sound(Cli *cli, GPtrArray *accepted, const GPtrArray *candidates, unsigned first, unsigned count) {
    for (unsigned i = first; i < first + count; i++)
        g_ptr_array_add(accepted, candidates->pdata[i]);
    if (count == 0 || stands(cli, accepted))
        return;
    g_ptr_array_remove_range(accepted, accepted->len - count, count);
    if (count > 1) {
        accept_sound(cli, accepted, candidates, first, count / 2);
        accept_sound(cli, accepted, candidates, first + count / 2, count - count / 2);
    }
}

static GPtrArray *find_sound_fixes(Cli *cli) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (unsigned i = 0; i < cli->report->entries->len; i++)
        if (report_entry(cli->report, i)->fix)
            g_ptr_array_add(candidates, (Fix *)report_entry(cli->report, i)->fix);
    GPtrArray *accepted = g_ptr_array_new();
    accept_sound(cli, accepted, candidates, 0, candidates->len);
    unsigned refused = candidates->len - accepted->len;
    if (refused && !cli->quiet)
        cli_note("left out %u fix%s that did not compile or did not end the finding", refused,
                 refused == 1 ? "" : "es");
    return accepted;
}

/* Keeps the summary and other reports from offering what was just refused. */
static void withdraw_other_fixes(Report *report, GPtrArray *kept) {
    unsigned next = 0;
    for (unsigned i = 0; i < report->entries->len; i++) {
        ReportEntry *entry = report_entry(report, i);
        if (kept && next < kept->len && kept->pdata[next] == entry->fix)
            next++;
        else
            entry->fix = NULL;
    }
}

/* ---- Showing ---- */

/* A diff must keep every byte to apply, but a terminal must not obey any. */
static void make_safe_for_terminal(GString *diff) {
    g_autoptr(GString) safe = g_string_new(NULL);
    for (size_t start = 0; start < diff->len;) {
        size_t length = strcspn(diff->str + start, "\t\r\n");
        text_append_visible(safe, diff->str + start, (gssize)length);
        char ending = diff->str[start + length];
        if (ending == '\t' || ending == '\n')
            g_string_append_c(safe, ending);
        start += length + 1;
    }
    g_string_assign(diff, safe->str);
}

bool fixing_show_diff(Cli *cli) {
    g_autoptr(GPtrArray) fixes = find_sound_fixes(cli);
    g_autoptr(GArray) patch = patch_of(fixes);
    g_autoptr(GString) diff = g_string_new(NULL);
    Style style = cli_style(cli, -1);
    for (unsigned i = 0; i < patch->len; i++) {
        const FilePatch *file = &g_array_index(patch, FilePatch, i);
        g_autofree char *name = format_path(cli->report, &style, file->source->path);
        patch_append_diff(diff, file, g_path_is_absolute(name) ? file->source->path : name);
    }
    withdraw_other_fixes(cli->report, fixes);
    /* The diff takes the place of the main report. */
    const char *path = g_array_index(cli->outputs, Output, 0).path;
    g_array_remove_index(cli->outputs, 0);
    if (!path && isatty(STDOUT_FILENO))
        make_safe_for_terminal(diff);
    return cli_write(path, diff);
}

/* ---- Writing ---- */

/* The text was read after the analysis, so an edit made while that ran shows only in the file's time. */
static bool has_changed(const Cli *cli, const Source *source, const char *path) {
    g_autofree char *text = NULL;
    size_t length = 0;
    struct stat status;
    if (stat(path, &status) != 0 || !g_file_get_contents(path, &text, &length, NULL))
        return true;
    int64_t changed = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
    return (changed > cli->start_time && changed <= g_get_real_time()) || length != source->length ||
           memcmp(text, source->text, length) != 0;
}

static bool write_file(const Cli *cli, const FilePatch *file) {
    g_autofree char *path = path_absolute(cli->report->root, file->source->path);
    if (has_changed(cli, file->source, path)) {
        cli_fail("%s changed during the run and was not fixed; run again", path);
        return false;
    }
    g_autoptr(GString) text = patch_apply(file);
    return cli_write(path, text);
}

bool fixing_apply(Cli *cli) {
    g_autoptr(GPtrArray) fixes = find_sound_fixes(cli);
    g_autoptr(GArray) patch = patch_of(fixes);
    unsigned written = 0;
    for (unsigned i = 0; i < patch->len; i++)
        written += write_file(cli, &g_array_index(patch, FilePatch, i));
    if (written < patch->len || (written && !cli_analyse(cli)))
        return false;
    if (written && !cli->quiet)
        cli_note("fixed %u finding%s in %u file%s", fixes->len, plural(fixes->len), written, plural(written));
    if (cli->report->baselined_count && !cli->quiet)
        cli_note("findings in the baseline are left alone; add --no-baseline to fix them too");
    if (!written)
        withdraw_other_fixes(cli->report, NULL);
    return true;
}
