/* Parses the options that commands share. */
#include "cli/cli.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The values as written. Text is always taken as a file name, which GOption leaves in whatever encoding it has. */
typedef struct {
    char *database, *cache_directory, *format, *output, *color, *fail_on, *baseline;
    char **reports, **extra_flags;
    int jobs, timeout;
    gboolean no_cache, plain_parse, help;
} Written;

/* Skips exit handlers, which would take the half-parsed options for leaks. */
static G_GNUC_NORETURN void quit(int status) {
    _exit(cli_flush(status));
}

#define FLAG(name, letter, variable, help) {name, letter, 0, G_OPTION_ARG_NONE, variable, help, NULL}
#define VALUE(name, letter, kind, variable, value, help) {name, letter, 0, G_OPTION_ARG_##kind, variable, help, value}

static void add_project_options(GOptionContext *context, Cli *cli, Written *written) {
    const GOptionEntry entries[] = {
        VALUE("database", 'p', FILENAME, &written->database, "DIR", "Use the compilation database in this folder"),
        VALUE("jobs", 'j', INT, &written->jobs, "N", "Parse N files at once (default: one per processor)"),
        VALUE("extra-arg", 0, FILENAME_ARRAY, &written->extra_flags, "FLAG", "Add a compiler flag to every file"),
        VALUE("cache-dir", 0, FILENAME, &written->cache_directory, "DIR", "Keep the cache in this folder"),
        FLAG("no-cache", 0, &written->no_cache, "Neither read nor write the cache"),
        FLAG("plain-parse", 0, &written->plain_parse, "Parse each file by itself, sharing no precompiled header"),
        VALUE("timeout", 0, INT, &written->timeout, "SECONDS", "Give up on a file that takes longer to parse"),
        FLAG("stats", 0, &cli->stats, "Show counts and times, and every skipped file"),
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static void add_report_options(GOptionContext *context, Cli *cli, Written *written) {
    const GOptionEntry entries[] = {
        VALUE("format", 0, FILENAME, &written->format, "FORMAT", "text (default), json, sarif, github or gitlab"),
        VALUE("output", 'o', FILENAME, &written->output, "FILE", "Write the report to this file"),
        VALUE("report", 0, FILENAME_ARRAY, &written->reports, "FORMAT=FILE",
              "Write another report too; may be repeated"),
        VALUE("fail-on", 0, FILENAME, &written->fail_on, "LEVEL", "Exit 1 for a warning (default), an error, or never"),
        VALUE("color", 0, FILENAME, &written->color, "WHEN", "auto (default), always or never"),
        FLAG("quiet", 'q', &cli->quiet, "Show no progress line and no summary"),
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static void add_baseline_options(GOptionContext *context, Cli *cli, Written *written) {
    const GOptionEntry entries[] = {
        VALUE("baseline", 0, FILENAME, &written->baseline, "FILE",
              "Hide the findings in this file (default: " BASELINE_FILE_NAME ")"),
        FLAG("no-baseline", 0, &cli->no_baseline, "Show baselined findings too"),
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static GOptionContext *context_new(Cli *cli, const GOptionEntry *own, Written *written) {
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    if (own)
        g_option_context_add_main_entries(context, own, NULL);
    if (cli->accepted & CLI_PROJECT)
        add_project_options(context, cli, written);
    if (cli->accepted & CLI_REPORT)
        add_report_options(context, cli, written);
    if (cli->accepted & CLI_BASELINE)
        add_baseline_options(context, cli, written);
    const GOptionEntry help[] = {FLAG("help", 'h', &written->help, "Show this help"), G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, help, NULL);
    return context;
}

static G_GNUC_NORETURN void show_help(const Cli *cli, GOptionContext *context) {
    g_autofree char *help = g_option_context_get_help(context, true, NULL);
    const Command *command = cli->command;
    printf("Usage:\n  allocmatch %s %s\n\n%s.\n\n%s", command->name, command->synopsis,
           command->summary ? command->summary : "Internal", strstr(help, "Options:"));
    quit(EXIT_CLEAN);
}

/* ---- Words ---- */

static char *keep(Cli *cli, char *text) {
    char *kept = text ? arena_strdup(cli->arena, text) : NULL;
    g_free(text);
    return kept;
}

static char **keep_list(Cli *cli, char **list) {
    char **kept = ARENA_NEW(cli->arena, char *, (list ? g_strv_length(list) : 0) + 1);
    for (size_t i = 0; list && list[i]; i++)
        kept[i] = keep(cli, list[i]);
    g_free(list);
    return kept;
}

/* Respells for GOption what it does not know: -j4, clang-tidy's options, and a source file named like an option, which
 * a hook passes as it is. */
static void add_word(GPtrArray *words, const char *word) {
    static const char before[] = "--extra-arg-before=";
    if (word[0] == '-' && strchr(word, '.') && g_file_test(word, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(words, g_strconcat("./", word, NULL));
    } else if (word[0] == '-' && word[1] && strchr("jop", word[1]) && word[2]) {
        g_ptr_array_add(words, g_strndup(word, 2));
        g_ptr_array_add(words, g_strdup(word + 2 + (word[2] == '=')));
    } else if (g_str_has_prefix(word, before)) {
        g_ptr_array_add(words, g_strconcat("--extra-arg=", word + strlen(before), NULL));
    } else {
        g_ptr_array_add(words, g_strdup(word));
    }
}

/* The words before any `--`. */
static char **split_at_dashes(Cli *cli) {
    GPtrArray *words = g_ptr_array_new();
    char **word = cli->arguments;
    for (; *word && strcmp(*word, "--") != 0; word++)
        add_word(words, *word);
    cli->after_dashes = *word ? word + 1 : NULL;
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, false);
}

/* ---- Values ---- */

/* The first choice is the default. */
static unsigned choose(const char *option, const char *value, const char *const *choices) {
    for (unsigned i = 0; choices[i]; i++)
        if (!value || strcmp(value, choices[i]) == 0)
            return i;
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    quit(cli_fail("%s takes one of %s; not \"%s\"", option, list, value));
}

static void add_output(Cli *cli, const char *option, const char *format, const char *path) {
    static const char *const names[] = {"text", "json", "sarif", "github", "gitlab", NULL};
    static const Output outputs[] = {
        {.format = format_text},   {.format = format_json},   {.format = format_sarif},
        {.format = format_github}, {.format = format_gitlab},
    };
    Output output = outputs[choose(option, format, names)];
    output.path = g_strcmp0(path, "-") == 0 ? NULL : path;
    for (unsigned i = 0; output.path && i < cli->outputs->len; i++)
        if (g_strcmp0(g_array_index(cli->outputs, Output, i).path, output.path) == 0)
            quit(cli_fail("two reports would go to %s; give each a file of its own", path));
    g_array_append_val(cli->outputs, output);
}

static void take_report_values(Cli *cli, const Written *written) {
    add_output(cli, "--format", keep(cli, written->format), keep(cli, written->output));
    for (char **report = keep_list(cli, written->reports); *report; report++) {
        char *equals = strchr(*report, '=');
        if (!equals || !equals[1])
            quit(cli_fail("--report takes FORMAT=FILE, as in sarif=allocmatch.sarif; not \"%s\"", *report));
        *equals = '\0';
        add_output(cli, "--report", *report, equals + 1);
    }
    unsigned level =
        choose("--fail-on", keep(cli, written->fail_on), (const char *const[]){"warning", "error", "never", NULL});
    cli->never_fails = level > SEVERITY_ERROR;
    cli->fail_on = MIN(level, SEVERITY_ERROR);
    cli->color = choose("--color", keep(cli, written->color), (const char *const[]){"auto", "always", "never", NULL});
    cli->baseline_path = keep(cli, written->baseline);
}

static void take_project_values(Cli *cli, const Written *written) {
    if (written->jobs < 0 || written->timeout < 0)
        quit(cli_fail("%s cannot be negative", written->jobs < 0 ? "-j" : "--timeout"));
    bool shows_progress = !cli->quiet && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    cli->analysis = (AnalysisOptions){
        .paths = (const char *const *)cli->operands,
        .database = keep(cli, written->database),
        .flags = (const char *const *)cli->after_dashes,
        .extra_flags = (const char *const *)keep_list(cli, written->extra_flags),
        .cache_directory = keep(cli, written->cache_directory),
        .no_cache = written->no_cache,
        .plain_parse = written->plain_parse,
        .jobs = (unsigned)written->jobs,
        .timeout = (unsigned)written->timeout,
        .progress = shows_progress ? cli_progress : NULL,
        .progress_data = cli,
    };
}

void cli_parse(Cli *cli, CliOptions accepted, const GOptionEntry *own) {
    cli->accepted = accepted;
    cli->arena = arena_new();
    cli->outputs = g_array_new(false, false, sizeof(Output));
    cli->start_time = g_get_real_time();
    cli->directory = keep(cli, getcwd(NULL, 0));
    if (!cli->directory)
        quit(cli_fail("the working directory no longer exists"));

    Written written = {0};
    g_autoptr(GOptionContext) context = context_new(cli, own, &written);
    g_autoptr(GError) error = NULL;
    char **words = split_at_dashes(cli);
    if (!g_option_context_parse_strv(context, &words, &error))
        quit(cli_fail("%s; see `allocmatch %s --help`%s", error->message, cli->command->name,
                      error->code == G_OPTION_ERROR_UNKNOWN_OPTION && (accepted & CLI_PROJECT)
                          ? " (compiler flags go after --)"
                          : ""));
    cli->operands = keep_list(cli, words) + 1;
    if (written.help)
        show_help(cli, context);
    if (!(accepted & CLI_OPERANDS) && (cli->operands[0] || cli->after_dashes))
        quit(cli_fail("`allocmatch %s` does not take \"%s\"", cli->command->name,
                      cli->operands[0] ? cli->operands[0] : "--"));
    take_report_values(cli, &written);
    take_project_values(cli, &written);
}
