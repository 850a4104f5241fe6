/* Tries the ways to a finding in turn, until it is confirmed: the user's command or the project's programs, and then
 * generated drivers. */
#include "reproduce/reproduce.h"

#include "reproduce/compile/unit.h"
#include "reproduce/interruption.h"
#include "reproduce/session.h"
#include "reproduce/verdict.h"

#include <string.h>

/* Clang may compile what the project's compiler cannot here, and gives storage no more alignment than it must. */
static bool deserves_clang(const Session *session) {
    const GPtrArray *mains = session->catalog->mains;
    const char *own = mains->len ? compiler_for(mains->pdata[0], false) : NULL;
    if (!own || strstr(own, "clang") || !compiler_for(mains->pdata[0], true))
        return false;
    for (unsigned i = 0; i < session->report->entries->len; i++) {
        const ReportEntry *entry = report_entry(session->report, i);
        ReproductionStatus status = entry->reproduction.status;
        if ((status == REPRODUCTION_NOT_BUILT && !strstr(entry->reproduction.detail, "the linker")) ||
            (status == REPRODUCTION_NOT_OBSERVED && entry->finding.rule == &rule_placement_storage))
            return true;
    }
    return false;
}

static bool try_each_way(Report *report, Analysis *analysis, const AnalysisResult *result,
                         const ReproduceOptions *options, GError **error) {
    g_autoptr(Workshop) workshop = workshop_open(report->arena, options->scratch_parent, error);
    if (!workshop)
        return false;
    unsigned unit_count = 0;
    const IrUnit *const *units = analysis_units(analysis, &unit_count);
    g_autoptr(Catalog) catalog = catalog_new(result, units, unit_count);
    g_autoptr(Plan) plan = plan_new(report);
    g_auto(Builder) builder = {workshop,
                               catalog,
                               plan,
                               options->link_flags,
                               options->jobs ? options->jobs : g_get_num_processors(),
                               false,
                               options->progress,
                               options->progress_data,
                               NULL};
    g_auto(Builder) clang_builder = builder;
    clang_builder.wants_clang = true;
    g_autoptr(GHashTable) drivers = g_hash_table_new(g_str_hash, g_str_equal);
    Session session = {report, report->arena, workshop, catalog, plan, options, &builder, drivers};

    if (options->command && !via_command(&session, error))
        return false;
    if (!options->command)
        via_mains(&session);
    if (!options->command && deserves_clang(&session)) {
        session.builder = &clang_builder;
        via_mains(&session);
        session.builder = &builder;
    }
    for (unsigned i = 0; i < report->entries->len && !interruption_is_pending(); i++) {
        via_drivers(&session, i);
        if (report_entry(report, i)->reproduction.status == REPRODUCTION_NOT_TRIED)
            verdict_record(report, i, REPRODUCTION_NOT_REACHED,
                           "no main leads to this code, and its trace starts at nothing that a driver can call; name a "
                           "test that runs it with --run");
    }
    return true;
}

bool reproduce(Report *report, Analysis *analysis, const AnalysisResult *result, const ReproduceOptions *options,
               GError **error) {
    interruption_defer();
    bool is_done = report->entries->len == 0 || try_each_way(report, analysis, result, options, error);
    interruption_resume();
    return is_done;
}
