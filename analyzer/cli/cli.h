/* What the commands share: options, errors, and the way from a project to a delivered report. */
#pragma once

#include "analysis.h"
#include "report/baseline.h"
#include "report/formats.h"

enum { EXIT_CLEAN = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

typedef struct Cli Cli;

/* Each command has a file that defines one of these, and a line in commands.def. */
typedef struct {
    const char *name;
    const char *synopsis; /* what follows the name: "[PATH...] [OPTION...]" */
    const char *summary;  /* NULL hides the command */
    int (*run)(Cli *cli); /* calls cli_parse first, and returns the exit status */
} Command;

#define COMMAND(name) extern const Command command_##name;
#include "cli/commands.def"
#undef COMMAND

typedef enum {
    CLI_OPERANDS = 1 << 0, /* takes operands, and whatever follows `--` */
    CLI_PROJECT = 1 << 1,  /* -p, -j, --cache-dir, --no-cache, --stats and the like */
    CLI_REPORT = 1 << 2,   /* --format, -o, --report, --color, --fail-on, --quiet */
    CLI_BASELINE = 1 << 3, /* --baseline, --no-baseline */
} CliOptions;

typedef struct {
    void (*format)(GString *out, const Report *report, const Style *style);
    const char *path; /* NULL for standard output */
} Output;

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

struct Cli {
    const Command *command;
    char **arguments; /* the command's name and all that follows */

    /* The rest is set by cli_parse. Lists are NULL-terminated. */
    char **operands;     /* never NULL */
    char **after_dashes; /* NULL if there is no `--` */
    /* Ready for analysis_open: the operands are its paths, and it shows a progress line on a terminal. */
    AnalysisOptions analysis;
    GArray *outputs; /* of Output */
    Severity fail_on;
    bool never_fails;
    ColorChoice color;
    const char *baseline_path;
    const char *directory; /* the working one */
    gboolean no_baseline, stats, quiet;
    /* For `run`, whose program owns standard output: a text report that has no file goes to standard error. */
    bool text_to_stderr;

    const Overlay *overlays; /* for cli_analyse to read in place of files */
    unsigned overlay_count;

    /* Set by cli_analyse, and freed when the command returns. */
    Analysis *project;
    AnalysisResult *result;
    Baseline *baseline; /* NULL unless CLI_BASELINE applies */
    Report *report;

    CliOptions accepted;
    Arena *arena;
    int64_t start_time, progress_time; /* as g_get_real_time; the second is 0 while no progress line shows */
};

/* Exits after --help or a mistake. `own` may be NULL; give its text options G_OPTION_ARG_FILENAME, which takes any
 * bytes in any locale. */
void cli_parse(Cli *cli, CliOptions accepted, const GOptionEntry *own);
/* Frees what cli_parse and cli_analyse made. */
void cli_clear(Cli *cli);

/* Writes out standard output, and returns the status, or EXIT_TROUBLE if that fails. */
int cli_flush(int status);
/* Prints "allocmatch: error: ..." with control characters made visible, and returns EXIT_TROUBLE. */
int cli_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same for "allocmatch: ...", a remark on standard error. */
void cli_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The progress line, as AnalysisOptions.progress with the Cli as its data. It goes when `done` reaches `total`. */
void cli_progress(unsigned done, unsigned total, const char *path, void *data);

/* Analyses the project, or does so again, and builds cli->report without suppressed and baselined findings. False after
 * an error. */
bool cli_analyse(Cli *cli);
/* How text should look on this descriptor; -1 stands for a file. */
Style cli_style(const Cli *cli, int descriptor);
/* Writes to a file, or to standard output if `path` is NULL. False after an error. */
bool cli_write(const char *path, const GString *text);
/* To standard error; cli_deliver does this too. */
void cli_show_problems(const Cli *cli, const Report *report);
/* Parses part of the project without linking it, and shows the problems. Sets what cli_analyse does. */
bool cli_index(Cli *cli, unsigned shard, unsigned shard_count);
/* Writes every requested output, then the problems and a summary to standard error. Returns the exit status. */
int cli_deliver(Cli *cli, const Report *report);
