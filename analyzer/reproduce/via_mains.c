/* Reaches findings through the project's own programs, run with no arguments. */
#include "reproduce/session.h"
#include "reproduce/verdict.h"
#include "support/path.h"

enum { MOST_PROGRAMS = 8, SMALL_PROJECT = 16 };

static const char *describe_main(const Session *session, const CompileCommand *command) {
    const char *path = path_from_root(session->report->root, command->path);
    return arena_printf(session->arena, "main in %s%s", path,
                        session->builder->wants_clang ? " (built with Clang)" : "");
}

static void try_main(Session *session, const CompileCommand *command) {
    const AnalysisResult *result = session->catalog->result;
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    g_ptr_array_add(seeds, (void *)command);
    /* A unit may take part through its static constructors alone. */
    for (unsigned i = 0;
         session->catalog->mains->len == 1 && result->command_count <= SMALL_PROJECT && i < result->command_count; i++)
        g_ptr_array_add(seeds, (void *)catalog_command(session->catalog, NULL, result->commands[i].path));
    const char *subject = describe_main(session, command);
    g_auto(Program) program = builder_build(session->builder, seeds, NULL);
    Launch launch = {.program = &program, .subject = subject};
    if (session_should_run(session, &program, subject) && session_launch(session, &launch))
        session_launch_short_of_memory(session, &launch);
}

static bool is_on_a_trace(const Session *session, const CompileCommand *command) {
    for (unsigned i = 0; i < session->report->entries->len; i++) {
        const Finding *finding = &report_entry(session->report, i)->finding;
        for (uint32_t j = 0; j < finding->step_count; j++)
            if (finding->steps[j].location.path &&
                catalog_command(session->catalog, session->report->root, finding->steps[j].location.path) == command)
                return true;
    }
    return false;
}

/* Those that a trace passes through come first. */
void via_mains(Session *session) {
    const GPtrArray *mains = session->catalog->mains;
    unsigned others = 0;
    for (int pass = 0; pass < 2; pass++)
        for (unsigned i = 0; i < mains->len && others < MOST_PROGRAMS && verdict_any_open(session->report); i++)
            if (is_on_a_trace(session, mains->pdata[i]) == (pass == 0)) {
                try_main(session, mains->pdata[i]);
                others += pass == 1;
            }
}
