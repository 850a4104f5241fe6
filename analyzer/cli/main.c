/* Picks the command and runs it. */
#include "cli/cli.h"
#include "support/text.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "cli/commands.def"
#undef COMMAND
};

/* pre-commit before 3.4 takes a hook that dies of a signal to have passed. */
static void exit_after_crash(G_GNUC_UNUSED int number) {
    static const char message[] = "allocmatch: error: crashed or ran out of memory; the run is incomplete\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_TROUBLE);
}

/* Makes the write fail instead. Unlike SIG_IGN, it is not inherited by the programs that we start. */
static void carry_on(G_GNUC_UNUSED int number) {}

/* Leaves alone what a sanitizer or our caller has arranged. */
static void handle(int number, void (*handler)(int)) {
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART}, NULL);
}

static void handle_signals(void) {
    static char spare_stack[1 << 16]; /* for a stack overflow */
    stack_t before;
    if (sigaltstack(NULL, &before) == 0 && (before.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        handle(crashes[i], exit_after_crash);
    handle(SIGPIPE, carry_on);
    handle(SIGXFSZ, carry_on);
}

static void print_usage(FILE *stream) {
    fputs("Usage:\n  allocmatch COMMAND [ARGUMENT...]\n\n"
          "Finds C and C++ memory that is not released the way it was obtained.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i]->summary)
            fprintf(stream, "  %-10s  %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n  -h, --help  Show this help; after a command, show its options\n"
          "  --version   Show the version\n\n"
          "Exit status: 0 clean, 1 findings, 2 the run failed or some code could not be analysed.\n",
          stream);
}

static int run_command(char **arguments) {
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    size_t name_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i]->name, arguments[0]) == 0) {
            Cli cli = {.command = commands[i], .arguments = arguments};
            int status = commands[i]->run(&cli);
            cli_clear(&cli);
            return status;
        }
        if (commands[i]->summary)
            names[name_count++] = commands[i]->name;
    }
    if (arguments[0][0] == '-' || g_file_test(arguments[0], G_FILE_TEST_EXISTS))
        return cli_fail("a command must come first, as in `allocmatch check %s`", arguments[0]);
    return cli_fail("unknown command \"%s\"; did you mean \"%s\"?", arguments[0], text_nearest(arguments[0], names));
}

static int dispatch(char **arguments) {
    if (!arguments[0]) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    if (strcmp(arguments[0], "help") == 0 && arguments[1])
        return run_command((char *[]){arguments[1], "--help", NULL});
    if (g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, arguments[0]))
        print_usage(stdout);
    else if (strcmp(arguments[0], "--version") == 0)
        puts("allocmatch " ALLOCMATCH_VERSION);
    else
        return run_command(arguments);
    return EXIT_CLEAN;
}

int main(G_GNUC_UNUSED int argc, char **argv) {
    handle_signals();
    return cli_flush(dispatch(argv + 1));
}
