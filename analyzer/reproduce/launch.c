/* Runs the programs that we build. */
#include "reproduce/compile/instrument.h"
#include "reproduce/observe/symbolizer.h"
#include "reproduce/process.h"
#include "reproduce/session.h"
#include "reproduce/verdict.h"

#include <glib/gstdio.h>
#include <string.h>

enum { PROGRAM_SECONDS = 10, COMMAND_SECONDS = 600, MOST_FAILED_ALLOCATIONS = 24 };

const char *session_take(const Session *session, char *text) {
    const char *kept = text ? arena_strdup(session->arena, text) : NULL;
    g_free(text);
    return kept;
}

const char *session_quote(const Session *session, const char *word) {
    return session_take(session, shell_words((const char *const[]){word, NULL}));
}

char **session_environment(const Session *session, char **environment, const char *log) {
    /* Settings that the user has exported for other runs would change what these show. */
    static const char *const names[] = {"ALLOCMATCH_ABORT",        "ALLOCMATCH_FAIL",   "ALLOCMATCH_FILL",
                                        "ALLOCMATCH_SUPPRESS",     "ALLOCMATCH_STARVE", "ALLOCMATCH_TRACE",
                                        "ALLOCMATCH_IGNORE_SIZES", "ALLOCMATCH_STACKS", "ALLOCMATCH_QUARANTINE"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        environment = g_environ_unsetenv(environment, names[i]);
    environment = g_environ_setenv(environment, "ALLOCMATCH_LEAKS", session->plan->leaks ? "1" : "0", true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_SITES", HOOKS_ARE_AVAILABLE ? "0" : "1", true);
    return g_environ_setenv(environment, "ALLOCMATCH_LOG", log, true);
}

unsigned session_seconds(const Session *session, bool is_users_command) {
    if (session->options->seconds)
        return session->options->seconds;
    return is_users_command ? COMMAND_SECONDS : PROGRAM_SECONDS;
}

static bool concerns(const Session *session, const Program *program, unsigned index) {
    return verdict_is_open(session->report, index) &&
           (!HOOKS_ARE_AVAILABLE || g_hash_table_contains(program->covered, GUINT_TO_POINTER(index)));
}

/* A project's only program may have held any of the code, however little of it was built. */
bool session_should_run(Session *session, const Program *program, const char *subject) {
    bool is_concerned = false;
    for (unsigned i = 0; i < session->report->entries->len; i++) {
        is_concerned |= concerns(session, program, i);
        if (program->failure && (concerns(session, program, i) || session->catalog->mains->len == 1))
            verdict_record(session->report, i, REPRODUCTION_NOT_BUILT,
                           arena_printf(session->arena, "%s was not built: %s", subject, program->failure));
    }
    return is_concerned && program->path;
}

static void describe_repeat(const Session *session, const Launch *launch, const char *const *arguments, Trial *trial) {
    g_autoptr(GString) prefix = g_string_new(NULL);
    if (launch->directory)
        g_string_append_printf(prefix, "cd %s && ", session_quote(session, launch->directory));
    if (session->plan->leaks)
        g_string_append(prefix, "ALLOCMATCH_LEAKS=1 ");
    if (launch->setting)
        g_string_append_printf(prefix, "%s ", launch->setting);
    g_autofree char *words = shell_words(arguments);
    trial->command = arena_printf(session->arena, "%s%s", prefix->str, words);
    trial->debug_command =
        arena_printf(session->arena, "%sgdb -ex 'break allocmatch_fault' -ex run --args %s", prefix->str, words);
}

static const char *execute(Session *session, const Launch *launch, const char *const *arguments, const char *log) {
    const char *errors = workshop_file(session->workshop, "run", ".errors");
    const char *directory = launch->directory ? launch->directory : workshop_file(session->workshop, "run", "");
    if (!launch->directory)
        g_mkdir(directory, 0700);
    g_auto(GStrv) environment = session_environment(session, g_get_environ(), log);
    if (launch->setting) {
        g_auto(GStrv) parts = g_strsplit(launch->setting, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    g_autofree char *ending = process_run(&(Job){.arguments = arguments,
                                                 .directory = directory,
                                                 .environment = environment,
                                                 .seconds = session_seconds(session, launch->directory),
                                                 .errors = errors,
                                                 .is_confined = !launch->directory});
    g_autofree char *complaints = ending ? process_complaints(errors) : NULL;
    return ending ? arena_printf(session->arena, "%s%s", ending, complaints) : NULL;
}

bool session_launch(Session *session, const Launch *launch) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, launch->program->path);
    if (launch->arguments)
        g_strv_builder_addv(builder, (const char **)launch->arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    const char *log = workshop_file(session->workshop, "events", ".jsonl");
    int64_t deadline = g_get_monotonic_time() + (int64_t)session_seconds(session, launch->directory) * G_USEC_PER_SEC;
    Trial trial = {.subject = launch->subject,
                   .ending = execute(session, launch, (const char *const *)arguments, log),
                   .program = launch->program->path,
                   .driver = launch->driver,
                   .concerns = HOOKS_ARE_AVAILABLE || launch->driver ? launch->program->covered : NULL};
    bool is_in_time = g_get_monotonic_time() < deadline;
    /* That a program does not survive a made-up shortage, or a gap in its code, says nothing about a finding. */
    g_autoptr(GHashTable) nothing = g_hash_table_new(NULL, NULL);
    trial.concerns = launch->setting || launch->program->failure ? nothing : trial.concerns;
    trial.log = symbolized_events(session->workshop, log, session->report->root);
    describe_repeat(session, launch, (const char *const *)arguments, &trial);
    verdict_from_trial(session->report, session->workshop, &trial);
    return is_in_time;
}

static bool awaits(const Session *session, const Program *program, const Rule *rule) {
    for (unsigned i = 0; i < session->report->entries->len; i++)
        if (report_entry(session->report, i)->finding.rule == rule && concerns(session, program, i))
            return true;
    return false;
}

void session_launch_short_of_memory(Session *session, const Launch *launch) {
    Launch variant = *launch;
    if (awaits(session, launch->program, &rule_operator_contract)) {
        variant.setting = "ALLOCMATCH_STARVE=1";
        variant.subject = arena_printf(session->arena, "%s, with no memory for the flagged operator", launch->subject);
        session_launch(session, &variant);
    }
    /* Code that cleans up after a failed allocation is where blocks are most often lost or released twice. */
    int64_t deadline = g_get_monotonic_time() + (int64_t)session_seconds(session, false) * G_USEC_PER_SEC;
    for (unsigned number = 1; number <= MOST_FAILED_ALLOCATIONS && g_get_monotonic_time() < deadline; number++) {
        if (!awaits(session, launch->program, &rule_leak) && !awaits(session, launch->program, &rule_double_free))
            break;
        variant.setting = arena_printf(session->arena, "ALLOCMATCH_FAIL=%u", number);
        variant.subject = arena_printf(session->arena, "%s, when allocation %u fails", launch->subject, number);
        session_launch(session, &variant);
    }
}
