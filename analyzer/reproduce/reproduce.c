/* Tries the ways to a finding in turn, until it is confirmed: the user's command or the project's programs, and then
 * generated drivers. */
#include "reproduce/reproduce.h"

#include "reproduce/builder.h"
#include "reproduce/compile.h"
#include "reproduce/driver.h"
#include "reproduce/instrument.h"
#include "reproduce/names.h"
#include "reproduce/process.h"
#include "reproduce/symbolizer.h"
#include "reproduce/verdict.h"
#include "support/path.h"

#include <glib/gstdio.h>
#include <string.h>

enum { PROGRAM_SECONDS = 10, COMMAND_SECONDS = 600, MOST_PROGRAMS = 8, MOST_REPEATS = 16, SMALL_PROJECT = 16 };

typedef struct {
    Report *report;
    Arena *arena;
    Workshop *workshop;
    const Catalog *catalog;
    const Plan *plan;
    const ReproduceOptions *options;
    Builder *builder;
    GHashTable *drivers; /* the texts that have been tried */
} Session;

/* A run of a program that we built. */
typedef struct {
    const Program *program;
    const char *subject, *driver;
    const char *directory;        /* NULL for an empty one */
    const char *const *arguments; /* NULL-terminated, or NULL */
    bool starves_operators;
} Launch;

static const char *take(const Session *session, char *text) {
    const char *kept = text ? arena_strdup(session->arena, text) : NULL;
    g_free(text);
    return kept;
}

static const char *quoted(const Session *session, const char *word) {
    return take(session, shell_words((const char *const[]){word, NULL}));
}

/* Settings that the user has exported for other runs would change what these show. */
static char **without_runtime_options(char **environment) {
    static const char *const names[] = {"ALLOCMATCH_ABORT",       "ALLOCMATCH_FAIL",   "ALLOCMATCH_FILL",
                                        "ALLOCMATCH_SUPPRESS",    "ALLOCMATCH_STARVE", "ALLOCMATCH_TRACE",
                                        "ALLOCMATCH_IGNORE_SIZES"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        environment = g_environ_unsetenv(environment, names[i]);
    return environment;
}

/* ---- Programs that we build ---- */

/* False if the run took all its time. */
static bool launch_once(Session *session, const Launch *launch) {
    Workshop *workshop = session->workshop;
    const char *log = workshop_file(workshop, "events", ".jsonl"), *errors = workshop_file(workshop, "run", ".errors");
    const char *directory = launch->directory ? launch->directory : workshop_file(workshop, "run", "");
    g_mkdir(directory, 0700);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, launch->program->path);
    if (launch->arguments)
        g_strv_builder_addv(builder, (const char **)launch->arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_environ_setenv(without_runtime_options(g_get_environ()), "ALLOCMATCH_LOG", log, true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_LEAKS", session->plan->leaks ? "1" : "0", true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_SITES", HOOKS_ARE_AVAILABLE ? "0" : "1", true);
    if (launch->starves_operators)
        environment = g_environ_setenv(environment, "ALLOCMATCH_STARVE", "1", true);

    unsigned seconds = launch->directory ? COMMAND_SECONDS : PROGRAM_SECONDS;
    const char *ending =
        take(session, process_run(&(Job){(const char *const *)arguments, directory, environment,
                                         session->options->seconds ? session->options->seconds : seconds, errors,
                                         !launch->directory}));
    const char *words = take(session, shell_words((const char *const *)arguments));
    const char *prefix = arena_printf(
        session->arena, "%s%s%s",
        launch->directory ? arena_printf(session->arena, "cd %s && ", quoted(session, directory)) : "",
        session->plan->leaks ? "ALLOCMATCH_LEAKS=1 " : "", launch->starves_operators ? "ALLOCMATCH_STARVE=1 " : "");
    Trial trial = {
        .subject = launch->subject,
        .ending =
            ending ? arena_printf(session->arena, "%s%s", ending, take(session, process_complaints(errors))) : NULL,
        .command = arena_printf(session->arena, "%s%s", prefix, words),
        .debug_command =
            arena_printf(session->arena, "%sgdb -ex 'break allocmatch_fault' -ex run --args %s", prefix, words),
        .program = launch->program->path,
        .driver = launch->driver,
        .concerns = HOOKS_ARE_AVAILABLE || launch->driver ? launch->program->covered : NULL,
        .log = symbolized_events(workshop, log, session->report->root),
    };
    verdict_from_trial(session->report, workshop, &trial);
    return !ending || !strstr(ending, "time limit");
}

static bool launch_program(Session *session, Launch launch) {
    if (!launch_once(session, &launch))
        return false;
    launch.starves_operators = true;
    launch.subject = arena_printf(session->arena, "%s, with no memory for the flagged operator,", launch.subject);
    return !verdict_any_open(session->report, &rule_operator_contract) || launch_once(session, &launch);
}

static bool concerns(const Session *session, const Program *program, unsigned index) {
    return verdict_is_open(session->report, index) &&
           (!HOOKS_ARE_AVAILABLE || g_hash_table_contains(program->covered, GUINT_TO_POINTER(index)));
}

/* A program that holds none of the flagged code is not run. One that failed to build may have held any of it. */
static bool is_worth_running(Session *session, const Program *program, const char *subject) {
    bool is_concerned = false;
    for (unsigned i = 0; i < session->report->entries->len; i++) {
        is_concerned |= concerns(session, program, i);
        if (!program->path && (concerns(session, program, i) || session->catalog->mains->len == 1))
            verdict_record(session->report, i, REPRODUCTION_NOT_BUILT,
                           arena_printf(session->arena, "%s was not built: %s", subject, program->failure));
    }
    return is_concerned && program->path;
}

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
    if (is_worth_running(session, &program, subject))
        launch_program(session, (Launch){.program = &program, .subject = subject});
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
static void try_mains(Session *session) {
    const GPtrArray *mains = session->catalog->mains;
    unsigned others = 0;
    for (int pass = 0; pass < 2; pass++)
        for (unsigned i = 0; i < mains->len && others < MOST_PROGRAMS && verdict_any_open(session->report, NULL); i++)
            if (is_on_a_trace(session, mains->pdata[i]) == (pass == 0)) {
                try_main(session, mains->pdata[i]);
                others += pass == 1;
            }
}

/* ---- The user's command ---- */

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
            !verdict_any_open(session->report, NULL) || !g_hash_table_add(repeated, shell_words(event->arguments)))
            continue;
        g_autoptr(GPtrArray) seeds = units_of(session, event->program);
        if (seeds->len == 0 || !g_ptr_array_find(session->catalog->mains, seeds->pdata[0], NULL))
            continue;
        count++;
        const char *subject = arena_printf(session->arena, "a build of %s with probes", event->arguments[0]);
        g_auto(Program) program = builder_build(session->builder, seeds, NULL);
        if (is_worth_running(session, &program, subject))
            launch_program(session, (Launch){.program = &program,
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

static bool try_command(Session *session, GError **error) {
    const char *command = session->options->command, *log = workshop_file(session->workshop, "events", ".jsonl");
    g_auto(GStrv) environment = workshop_preload_environment(session->workshop, log, error);
    if (!environment)
        return false;
    environment = g_environ_setenv(without_runtime_options(environment), "ALLOCMATCH_STACKS", "1", true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_SITES", "1", true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_QUARANTINE", "16384", true);
    environment = g_environ_setenv(environment, "ALLOCMATCH_LEAKS", session->plan->leaks ? "1" : "0", true);
    const char *const arguments[] = {"sh", "-c", command, NULL};
    const char *ending =
        take(session,
             process_run(&(Job){.arguments = arguments,
                                .environment = environment,
                                .seconds = session->options->seconds ? session->options->seconds : COMMAND_SECONDS}));
    const char *run = arena_printf(session->arena, "allocmatch run --stacks --quarantine 16384%s",
                                   session->plan->leaks ? " --leaks" : "");
    const char *words = take(session, shell_words(arguments));
    Trial trial = {
        .subject = "the --run command",
        .ending = ending,
        .command = arena_printf(session->arena, "%s -- %s", run, words),
        .debug_command = arena_printf(
            session->arena, "ALLOCMATCH_ABORT=1 gdb -ex %s -ex run --args %s",
            quoted(session, arena_printf(session->arena, "set environment LD_PRELOAD=%s",
                                         workshop_runtime_file(session->workshop, "liballocmatch-runtime.so"))),
            words),
        .log = symbolized_events(session->workshop, log, session->report->root)};
    verdict_from_trial(session->report, session->workshop, &trial);
    const char *blindness = describe_blindness(session, &trial.log);
    for (unsigned i = 0; blindness && i < session->report->entries->len; i++)
        verdict_record(session->report, i, REPRODUCTION_NOT_REACHED, blindness);
    repeat_with_probes(session, &trial.log);
    return true;
}

/* ---- Drivers ---- */

/* Made-up arguments must not reach anything outside the program and its scratch folder. */
static const char *outward_call(const Session *session, const char *program) {
    static const char *const calls[] = {"kill",    "killpg",  "sigqueue", "ptrace",      "system",
                                        "popen",   "execl",   "execlp",   "execle",      "execv",
                                        "execvp",  "execvpe", "execve",   "posix_spawn", "posix_spawnp",
                                        "connect", "sendto",  "bind",     "getaddrinfo", "gethostbyname",
                                        "shmctl",  "semctl",  "msgctl",   "reboot",      NULL};
    const ElfReader *elf = session->workshop->elf;
    ElfFile *file = elf->open(program);
    const GArray *symbols = file ? elf->symbols(file) : NULL;
    const char *found = NULL;
    for (unsigned i = 0; symbols && !found && i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        if (!symbol->is_defined && g_strv_contains(calls, symbol->name))
            found = arena_strdup(session->arena, symbol->name);
    }
    elf->close(file);
    return found;
}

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
    static const char *const inputs[][3] = {
        {NULL},
        {"1", "x", NULL},
        {"0", NULL},
        {"-1", "7", NULL},
        {"1001", "a-name,with=several:parts-that-outgrows-any-small-buffer.txt", NULL}};
    const char *call = outward_call(session, program->path);
    if (call) {
        report_entry(session->report, index)->reproduction.driver = driver;
        workshop_keep(session->workshop, driver);
        verdict_record(
            session->report, index, REPRODUCTION_NOT_REACHED,
            arena_printf(session->arena, "a driver was not run, because its made-up arguments could reach '%s'", call));
        return;
    }
    g_hash_table_add(program->covered, GUINT_TO_POINTER(index));
    for (size_t i = 0; i < G_N_ELEMENTS(inputs) && verdict_is_open(session->report, index); i++)
        if (!launch_program(session, (Launch){.program = program,
                                              .subject = "a generated driver",
                                              .driver = driver,
                                              .arguments = inputs[i]}))
            break;
}

static void try_drivers(Session *session, unsigned index) {
    const Finding *finding = &report_entry(session->report, index)->finding;
    const char *failure = NULL;
    bool has_run = false;
    for (DriverStyle style = 0; style < DRIVER_STYLE_COUNT && verdict_is_open(session->report, index); style++) {
        g_autoptr(GPtrArray) included = g_ptr_array_new(), seeds = g_ptr_array_new();
        const char *text = take(session, driver_write(session->catalog, finding, style, included));
        if (!text)
            return;
        /* Findings in one class often get the same driver, which is built once. */
        const CompileCommand *command = g_hash_table_lookup(session->drivers, text);
        if (!command)
            g_hash_table_insert(session->drivers, (char *)text,
                                (void *)(command = save_driver(session, text, included->pdata[0])));
        else if (style > 0)
            continue;
        g_ptr_array_add(seeds, (void *)command);
        g_auto(Program) program = builder_build(session->builder, seeds, included);
        if (program.path)
            run_driver(session, index, &program, command->path);
        has_run |= program.path != NULL;
        if (!program.path && !failure) {
            failure = program.failure;
            workshop_keep(session->workshop, command->path);
        }
    }
    if (failure && !has_run)
        verdict_record(session->report, index, REPRODUCTION_NOT_BUILT,
                       arena_printf(session->arena, "a generated driver was not built: %s", failure));
}

/* ---- The whole ---- */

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

bool reproduce(Report *report, Analysis *analysis, const AnalysisResult *result, const ReproduceOptions *options,
               GError **error) {
    if (report->entries->len == 0)
        return true;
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

    if (options->command && !try_command(&session, error))
        return false;
    if (!options->command)
        try_mains(&session);
    if (!options->command && deserves_clang(&session)) {
        session.builder = &clang_builder;
        try_mains(&session);
        session.builder = &builder;
    }
    for (unsigned i = 0; i < report->entries->len; i++) {
        try_drivers(&session, i);
        if (report_entry(report, i)->reproduction.status == REPRODUCTION_NOT_TRIED)
            verdict_record(report, i, REPRODUCTION_NOT_REACHED,
                           "no main leads to this code, and its trace starts at nothing that a driver can call; name a "
                           "test that runs it with --run");
    }
    return true;
}
