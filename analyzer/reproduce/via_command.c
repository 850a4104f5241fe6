/* Reaches findings through the command that the user gives with --run. */
#include "reproduce/observe/symbolizer.h"
#include "reproduce/process.h"
#include "reproduce/session.h"
#include "reproduce/verdict.h"

#define QUARANTINE "16384"

enum { MOST_REPEATS = 16 };

/* The project's units that a program's debug information lists, the one with `main` first if there is one. */
static GPtrArray *units_of(const Session *session, const char *program) {
    const ElfReader *elf = session->workshop->elf;
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(ElfFrame));
    ElfFile *file = elf->open(program);
    if (file)
        elf->sources(file, sources);
    GPtrArray *units = g_ptr_array_new();
    for (unsigned i = 0; i < sources->len; i++) {
        const ElfFrame *source = &g_array_index(sources, ElfFrame, i);
        const CompileCommand *command = catalog_command(session->catalog, source->directory, source->path);
        if (command)
            g_ptr_array_insert(units, g_ptr_array_find(session->catalog->mains, command, NULL) ? 0 : -1,
                               (void *)command);
    }
    elf->close(file);
    return units;
}

/* The command's programs have no probes, so each of the project's is built with them and run again as it was. */
static void repeat_with_probes(Session *session, const EventLog *log) {
    g_autoptr(GHashTable) repeated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned count = 0;
    for (const Event *event = log->events; event < log->events + log->count; event++) {
        if (event->kind != EVENT_START || !event->arguments[0] || count == MOST_REPEATS ||
            !verdict_any_open(session->report) || !g_hash_table_add(repeated, shell_words(event->arguments)))
            continue;
        g_autoptr(GPtrArray) seeds = units_of(session, event->program);
        if (seeds->len == 0 || !g_ptr_array_find(session->catalog->mains, seeds->pdata[0], NULL))
            continue;
        count++;
        const char *subject = arena_printf(session->arena, "a build of %s with probes", event->arguments[0]);
        g_auto(Program) program = builder_build(session->builder, seeds, NULL);
        if (session_should_run(session, &program, subject))
            session_launch(session, &(Launch){.program = &program,
                                              .subject = subject,
                                              .directory = event->directory,
                                              .arguments = event->arguments + 1});
    }
}

static const char *describe_blindness(const Session *session, const EventLog *log) {
    bool has_lines = false;
    for (const Event *event = log->events; event < log->events + log->count; event++) {
        if (event->kind == EVENT_NOTICE && event->is_blind)
            return arena_printf(session->arena, "%s %s", event->program, event->message);
        const Frame *frame = site_user_frame(&event->release);
        has_lines |= frame && frame->location.line;
    }
    return has_lines ? NULL
                     : "no program that it ran allocated from code with debug information; build with -g, and link "
                       "dynamically";
}

static void describe_repeat(const Session *session, const char *const *arguments, Trial *trial) {
    g_autofree char *words = shell_words(arguments);
    const char *preload = arena_printf(session->arena, "set environment LD_PRELOAD=%s",
                                       workshop_runtime_file(session->workshop, SHARED_RUNTIME));
    trial->command = arena_printf(session->arena, "allocmatch run --stacks --quarantine " QUARANTINE "%s -- %s",
                                  session->plan->leaks ? " --leaks" : "", words);
    trial->debug_command = arena_printf(session->arena, "ALLOCMATCH_ABORT=1 gdb -ex %s -ex run --args %s",
                                        session_quote(session, preload), words);
}

bool via_command(Session *session, GError **error) {
    const char *log = workshop_file(session->workshop, "events", ".jsonl");
    g_auto(GStrv) environment = workshop_preload_environment(session->workshop, log, error);
    if (!environment)
        return false;
    environment = g_environ_setenv(session_environment(session, environment, log), "ALLOCMATCH_STACKS", "1", true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_SITES", "1", true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_QUARANTINE", QUARANTINE, true);
    const char *const arguments[] = {"sh", "-c", session->options->command, NULL};
    Job job = {.arguments = arguments, .environment = environment, .seconds = session_seconds(session, true)};
    Trial trial = {.subject = "the --run command", .ending = session_take(session, process_run(&job))};
    trial.log = symbolized_events(session->workshop, log, session->report->root);
    describe_repeat(session, arguments, &trial);
    verdict_from_trial(session->report, session->workshop, &trial);
    const char *blindness = describe_blindness(session, &trial.log);
    for (unsigned i = 0; blindness && i < session->report->entries->len; i++)
        verdict_record(session->report, i, REPRODUCTION_NOT_REACHED, blindness);
    repeat_with_probes(session, &trial.log);
    return true;
}
