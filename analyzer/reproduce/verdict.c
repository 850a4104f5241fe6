/* Verdicts. */
#include "reproduce/verdict.h"

#include "reproduce/observe/match.h"
#include "reproduce/observe/observations.h"

#include <string.h>

/* How much a status says about the finding. */
static int weight(ReproductionStatus status) {
    static const int weights[] = {[REPRODUCTION_NOT_TRIED] = 0,
                                  [REPRODUCTION_NOT_BUILT] = 1,
                                  [REPRODUCTION_NOT_REACHED] = 2,
                                  [REPRODUCTION_NOT_OBSERVED] = 3,
                                  [REPRODUCTION_CONFIRMED] = 4};
    return weights[status];
}

bool verdict_is_open(const Report *report, unsigned index) {
    return report_entry(report, index)->reproduction.status != REPRODUCTION_CONFIRMED;
}

bool verdict_any_open(const Report *report) {
    for (unsigned i = 0; i < report->entries->len; i++)
        if (verdict_is_open(report, i))
            return true;
    return false;
}

void verdict_record(Report *report, unsigned index, ReproductionStatus status, const char *detail) {
    enum { LONGEST_DETAIL = 600 };
    Reproduction *reproduction = &report_entry(report, index)->reproduction;
    const char *before = reproduction->detail;
    if (!verdict_is_open(report, index))
        return;
    bool is_better = weight(status) > weight(reproduction->status);
    if (!before || status == REPRODUCTION_CONFIRMED)
        reproduction->detail = detail;
    else if (is_better)
        reproduction->detail = arena_printf(report->arena, "%s\n%s", detail, before);
    else if (strlen(before) < LONGEST_DETAIL && !strstr(before, detail))
        reproduction->detail = arena_printf(report->arena, "%s\n%s", before, detail);
    if (is_better)
        reproduction->status = status;
}

/* What else happened in a run that did not show the fault. */
static const char *describe_mishap(Arena *arena, const Trial *trial) {
    for (const Event *event = trial->log.events; trial->driver && event < trial->log.events + trial->log.count; event++)
        if (event->kind == EVENT_NOTICE && g_str_has_prefix(event->message, "was refused"))
            return arena_printf(arena, ", and %s", event->message);
    return trial->ending ? arena_printf(arena, ", and %s", trial->ending) : "";
}

/* Of several runs of one thing with one outcome, the first stands for all. */
static void record_miss(Report *report, unsigned index, const Trial *trial, ReproductionStatus status) {
    const char *before = report_entry(report, index)->reproduction.detail;
    const char *outcome = arena_printf(report->arena, "%s %s", trial->subject,
                                       status == REPRODUCTION_NOT_OBSERVED ? "ran the flagged line without this fault"
                                                                           : "did not reach the flagged line");
    if (!before || !strstr(before, outcome))
        verdict_record(report, index, status,
                       arena_printf(report->arena, "%s%s", outcome, describe_mishap(report->arena, trial)));
}

static void record_events(Reproduction *reproduction, const Event *event, Arena *arena) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    observations_steps(event, arena, steps);
    reproduction->events = arena_copy(arena, steps->data, steps->len * sizeof(Step));
    reproduction->event_count = steps->len;
}

static void judge(Report *report, Workshop *workshop, const Trial *trial, unsigned index) {
    ReportEntry *entry = report_entry(report, index);
    const Event *event = match_fault(&entry->finding, &trial->log);
    if (!event && trial->concerns && !g_hash_table_contains(trial->concerns, GUINT_TO_POINTER(index)))
        return;
    ReproductionStatus status = REPRODUCTION_CONFIRMED;
    if (event)
        record_events(&entry->reproduction, event, report->arena);
    else
        status = match_is_reached(&entry->finding, &trial->log) ? REPRODUCTION_NOT_OBSERVED : REPRODUCTION_NOT_REACHED;
    if (weight(status) > weight(entry->reproduction.status)) {
        entry->reproduction.command = trial->command;
        entry->reproduction.debug_command = trial->debug_command;
        entry->reproduction.driver = trial->driver;
        workshop_keep(workshop, trial->program);
        workshop_keep(workshop, trial->driver);
    }
    if (event)
        verdict_record(report, index, status, arena_printf(report->arena, "the runtime saw it in %s", trial->subject));
    else
        record_miss(report, index, trial, status);
}

void verdict_from_trial(Report *report, Workshop *workshop, const Trial *trial) {
    for (unsigned i = 0; i < report->entries->len; i++)
        if (verdict_is_open(report, i))
            judge(report, workshop, trial, i);
}
