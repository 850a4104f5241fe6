/* Reaches a finding through generated drivers. */
#include "reproduce/driver/write.h"
#include "reproduce/session.h"
#include "reproduce/verdict.h"

#include <string.h>

static const CompileCommand *save_driver(Session *session, const char *text, const CompileCommand *model) {
    CompileCommand *command = arena_copy(session->arena, model, sizeof *model);
    command->path = workshop_file(session->workshop, "driver", model->is_cxx ? ".cpp" : ".c");
    size_t count = g_strv_length((char **)model->flags);
    const char **flags = memcpy((void *)ARENA_NEW(session->arena, const char *, count + 3), (const void *)model->flags,
                                count * sizeof *flags);
    flags[count] = "-iquote";
    flags[count + 1] = session->report->root;
    command->flags = flags;
    g_file_set_contents(command->path, text, -1, NULL); /* the compiler reports a file that is missing */
    return command;
}

static void run_driver(Session *session, unsigned index, const Program *program, const char *driver) {
    static const char *const inputs[][4] = {
        {NULL},
        {"1", "x", NULL},
        {"0", NULL},
        {"2", "[(%", NULL},
        {"8", "text", "0", NULL},
        {"-1", "7", NULL},
        {"1001", "a-name,with=several:parts-that-outgrows-any-small-buffer.txt", NULL}};
    /* It may confirm other findings, but its failures are news for this one alone. */
    g_hash_table_remove_all(program->covered);
    g_hash_table_add(program->covered, GUINT_TO_POINTER(index));
    Launch launch = {.program = program, .subject = "a generated driver", .driver = driver};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs) && verdict_is_open(session->report, index); i++) {
        launch.arguments = inputs[i];
        if (!session_launch(session, &launch))
            return;
    }
    launch.arguments = NULL;
    session_launch_short_of_memory(session, &launch);
}

void via_drivers(Session *session, unsigned index) {
    const Finding *finding = &report_entry(session->report, index)->finding;
    const char *failure = NULL;
    bool has_run = false;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (unsigned style = 0; style < DRIVER_STYLE_COUNT && verdict_is_open(session->report, index); style++) {
        g_autoptr(GPtrArray) included = g_ptr_array_new(), seeds = g_ptr_array_new();
        const char *text = session_take(session, driver_write(session->catalog, finding, style, included));
        if (!text)
            continue;
        /* Findings in one class often get the same driver, which is compiled once. */
        const CompileCommand *command = g_hash_table_lookup(session->drivers, text);
        if (!command)
            g_hash_table_insert(session->drivers, (char *)text,
                                (void *)(command = save_driver(session, text, included->pdata[0])));
        if (!g_hash_table_add(tried, (void *)command))
            continue;
        g_ptr_array_add(seeds, (void *)command);
        g_auto(Program) program = builder_build(session->builder, seeds, included);
        if (program.path)
            run_driver(session, index, &program, command->path);
        has_run |= !program.failure;
        if (program.failure && !failure) {
            failure = program.failure;
            workshop_keep(session->workshop, command->path);
        }
    }
    if (failure && !has_run)
        verdict_record(session->report, index, REPRODUCTION_NOT_BUILT,
                       arena_printf(session->arena, "a generated driver was not built: %s", failure));
}
