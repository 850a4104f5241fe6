/* allocmatch run */
#include "cli/cli.h"
#include "project/config.h"
#include "project/root.h"
#include "reproduce/observe/observations.h"
#include "reproduce/observe/symbolizer.h"
#include "reproduce/process.h"
#include "support/save.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

typedef struct {
    gboolean leaks, stacks, guards, fill, abort, ignore_sizes;
    int quarantine, fail;
    char *trace;
    char **suppressions;
} RuntimeOptions;

static void runtime_options_clear(RuntimeOptions *options) {
    g_free(options->trace);
    g_strfreev(options->suppressions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RuntimeOptions, runtime_options_clear)

static void parse(Cli *cli, RuntimeOptions *options) {
    const GOptionEntry own[] = {
        {"leaks", 0, 0, G_OPTION_ARG_NONE, &options->leaks, "Report the blocks that nothing points to at exit", NULL},
        {"stacks", 0, 0, G_OPTION_ARG_NONE, &options->stacks, "Keep each allocation's whole stack (slow)", NULL},
        {"quarantine", 0, 0, G_OPTION_ARG_INT, &options->quarantine, "Delay the reuse of the last N blocks", "N"},
        {"guards", 0, 0, G_OPTION_ARG_NONE, &options->guards, "Report writes past the end of a block", NULL},
        {"fill", 0, 0, G_OPTION_ARG_NONE, &options->fill, "Fill fresh blocks with 0xcd, released ones with 0xdd", NULL},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options->trace, "List each operator call (-: standard error)", "FILE"},
        {"fail-allocation", 0, 0, G_OPTION_ARG_INT, &options->fail, "Make each process's Nth allocation fail", "N"},
        {"abort", 0, 0, G_OPTION_ARG_NONE, &options->abort, "Abort the program at its first fault", NULL},
        {"ignore-sizes", 0, 0, G_OPTION_ARG_NONE, &options->ignore_sizes, "Accept a wrong size in sized delete", NULL},
        {"suppress", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->suppressions,
         "Hide faults by rule, module or function; may be repeated", "KIND:GLOB"},
        G_OPTION_ENTRY_NULL,
    };
    cli->text_to_stderr = true;
    cli_parse(cli, CLI_OPERANDS | CLI_REPORT, own);
}

static bool check_options(const RuntimeOptions *options) {
    enum { LONGEST_LIST = 4000 };
    if (options->quarantine < 0 || options->fail < 0)
        return !cli_fail("%s cannot be negative", options->fail < 0 ? "--fail-allocation" : "--quarantine");
    size_t length = 0;
    for (char **entry = options->suppressions; entry && *entry; entry++) {
        length += strlen(*entry) + 1;
        if (!g_regex_match_simple("^(rule|module|function):[^;]+$", *entry, G_REGEX_RAW, 0))
            return !cli_fail("--suppress takes rule:ID, module:GLOB or function:GLOB; not \"%s\"", *entry);
        const char *id = g_str_has_prefix(*entry, "rule:") ? *entry + strlen("rule:") : NULL;
        if (id && !strpbrk(id, "*?[") && !rule_find(id) && strcmp(id, "heap-overflow") != 0)
            return !cli_fail("there is no rule \"%s\"; did you mean %s?", id, config_nearest_rule(id)->id);
    }
    return length <= LONGEST_LIST || !cli_fail("the suppressions take more than %d bytes; use globs", LONGEST_LIST);
}

static void set_number(char ***environment, const char *name, int value) {
    g_autofree char *text = g_strdup_printf("%d", value);
    if (value)
        *environment = g_environ_setenv(*environment, name, text, true);
}

static bool pass_options(char ***environment, const RuntimeOptions *options, GError **error) {
    set_number(environment, "ALLOCMATCH_LEAKS", options->leaks);
    set_number(environment, "ALLOCMATCH_STACKS", options->stacks);
    set_number(environment, "ALLOCMATCH_QUARANTINE", options->quarantine);
    set_number(environment, "ALLOCMATCH_GUARDS", options->guards);
    set_number(environment, "ALLOCMATCH_FILL", options->fill);
    set_number(environment, "ALLOCMATCH_FAIL", options->fail);
    set_number(environment, "ALLOCMATCH_ABORT", options->abort);
    set_number(environment, "ALLOCMATCH_IGNORE_SIZES", options->ignore_sizes);
    if (options->suppressions) {
        g_autofree char *list = g_strjoinv(";", options->suppressions);
        *environment = g_environ_setenv(*environment, "ALLOCMATCH_SUPPRESS", list, true);
    }
    if (!options->trace)
        return true;
    bool is_file = strcmp(options->trace, "-") != 0;
    g_autofree char *path = is_file ? g_canonicalize_filename(options->trace, NULL) : g_strdup("-");
    *environment = g_environ_setenv(*environment, "ALLOCMATCH_TRACE", path, true);
    return !is_file || save_file(path, "", 0, error);
}

/* The runtime knows only the names that a module exports, so function patterns are applied again with all of them. */
static const char *const *function_patterns(Arena *arena, char **suppressions) {
    const char **patterns = ARENA_NEW(arena, const char *, (suppressions ? g_strv_length(suppressions) : 0) + 1);
    for (const char **next = patterns; suppressions && *suppressions; suppressions++)
        if (g_str_has_prefix(*suppressions, "function:"))
            *next++ = *suppressions + strlen("function:");
    return patterns;
}

/* The program gets our terminal and descriptors. While it runs, signals are its own affair: the terminal sends it
 * Ctrl-C itself, a request to terminate is passed on, and the report follows either way. -1, with errno, on failure. */
static int run_in_foreground(const char *program, char **arguments, char **environment) {
    sigset_t awaited, previous;
    sigemptyset(&awaited);
    const int signals[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaddset(&awaited, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &previous);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    int status = -1, failure = posix_spawn(&child, program, NULL, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    siginfo_t info;
    while (!failure && waitpid(child, &status, WNOHANG) == 0)
        if (sigwaitinfo(&awaited, &info) > 0 && info.si_signo != SIGCHLD && info.si_code != SI_KERNEL)
            kill(child, info.si_signo);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    errno = failure;
    return status;
}

static void add_problem(Report *report, const char *program, const char *cause) {
    Problem problem = {.cause = arena_printf(report->arena, "%s %s", program, cause), .is_fatal = true};
    g_array_append_val(report->problems, problem);
}

/* A program that fails by itself must still fail the job that it is part of. */
static int deliver(Cli *cli, const char *program, int status) {
    enum { SIGNAL_BASE = 128 };
    g_autofree char *failure = process_describe(status);
    if (failure)
        cli_note("%s %s", program, failure);
    int verdict = cli_deliver(cli, cli->report);
    if (verdict != EXIT_CLEAN)
        return verdict;
    return WIFSIGNALED(status) ? SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

static int observe(Cli *cli, Workshop *workshop, const RuntimeOptions *options, char **arguments) {
    g_autofree char *program = g_find_program_in_path(arguments[0]);
    if (!program)
        return cli_fail("cannot run %s: there is no such executable file", arguments[0]);
    const char *blind_spot = NULL, *obstacle = observations_obstacle(workshop, program, &blind_spot);
    if (obstacle)
        return cli_fail("%s %s, so the runtime cannot see its allocations; run an ordinary, dynamically linked build",
                        arguments[0], obstacle);

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char *)cli->directory);
    g_autofree char *root = root_choose(cli->directory, NULL, paths);
    g_autoptr(Config) config = config_load(root, &error);
    const char *log = workshop_file(workshop, "events", ".jsonl");
    g_auto(GStrv) environment = config ? workshop_preload_environment(workshop, log, &error) : NULL;
    if (!environment || !pass_options(&environment, options, &error))
        return cli_fail("%s", error->message);
    int status = run_in_foreground(program, arguments, environment);
    if (status < 0)
        return cli_fail("cannot run %s: %s", arguments[0], g_strerror(errno));

    EventLog events = symbolized_events(workshop, log, root);
    cli->report = report_new(root, NULL, 0);
    observations_report(&events, config, function_patterns(cli->arena, options->suppressions), cli->report);
    if (blind_spot)
        add_problem(cli->report, arguments[0], blind_spot);
    if (events.count == 0)
        add_problem(cli->report, arguments[0],
                    "did not load the runtime, which cannot see its allocations; it may be set-user-ID, or have failed "
                    "to start");
    return deliver(cli, arguments[0], status);
}

static int run_run(Cli *cli) {
    g_auto(RuntimeOptions) options = {0};
    parse(cli, &options);
    char **arguments = cli->after_dashes ? cli->after_dashes : cli->operands;
    if (!arguments[0] || (cli->after_dashes && cli->operands[0]))
        return cli_fail("put the program and its arguments after --, as in `allocmatch run -- ./tests --quick`");
    if (!check_options(&options))
        return EXIT_TROUBLE;
    g_autoptr(GError) error = NULL;
    g_autoptr(Workshop) workshop = workshop_open(cli->arena, NULL, &error);
    return workshop ? observe(cli, workshop, &options, arguments) : cli_fail("%s", error->message);
}

const Command command_run = {"run", "[OPTION...] -- PROGRAM [ARGUMENT...]",
                             "Run a program under the runtime, and report the faults that happen", run_run};
