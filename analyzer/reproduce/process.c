/* Child processes. coreutils' `timeout` supervises each, so that its whole process group ends on time even if we die.
 */
#include "reproduce/process.h"

#include "reproduce/interruption.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void prepare_child(void *data) {
    const Job *job = data;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int errors = job->errors ? open(job->errors, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : STDERR_FILENO;
    if (errors >= 0)
        dup2(errors, job->errors ? STDERR_FILENO : STDOUT_FILENO);
    if (job->is_confined) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_DATA, &(struct rlimit){4UL << 30, 4UL << 30});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1UL << 30, 1UL << 30});
    }
}

char *process_describe(int status) {
    if (WIFSIGNALED(status))
        return g_strdup_printf("crashed (%s)", g_strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) ? g_strdup_printf("exited with status %d", WEXITSTATUS(status)) : NULL;
}

/* Also ends what the process left running. Until it is reaped, no other group can have its number. */
static int await(GPid child) {
    siginfo_t info;
    interruption_watch_child(child);
    while (waitid(P_PID, (id_t)child, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    interruption_forget_child(child);
    kill(-child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

char *process_run(const Job *job) {
    if (interruption_is_pending())
        return g_strdup("was interrupted");
    g_autofree char *seconds = g_strdup_printf("%u", job->seconds);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "timeout", "--kill-after=1", seconds, NULL);
    g_strv_builder_addv(builder, (const char **)job->arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_autoptr(GError) error = NULL;
    GPid child = 0;
    int64_t deadline = g_get_monotonic_time() + (int64_t)job->seconds * G_USEC_PER_SEC;
    if (!g_spawn_async(job->directory, arguments, job->environment,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, prepare_child,
                       (void *)job, &child, &error))
        return g_strdup_printf("could not be started (%s)", error->message);
    int status = await(child);
    if (status != 0 && g_get_monotonic_time() >= deadline)
        return g_strdup_printf("was stopped at the time limit of %u s", job->seconds);
    return process_describe(status);
}

static bool is_complaint(const char *line) {
    return (strstr(line, "error") || strstr(line, "undefined ")) && !strstr(line, "collect2:") &&
           !strstr(line, "linker command failed");
}

char *process_complaints(const char *errors) {
    enum { MOST_LINES = 3, LONGEST_LINE = 300, MOST_BYTES = 1 << 20 };
    g_autoptr(GMappedFile) file = g_mapped_file_new(errors, false, NULL);
    size_t length = file ? MIN(g_mapped_file_get_length(file), MOST_BYTES) : 0;
    g_autofree char *text = g_strndup(length ? g_mapped_file_get_contents(file) : "", length);
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    GString *complaints = g_string_new(NULL);
    unsigned count = 0;
    for (char **line = lines; *line && count < MOST_LINES; line++) {
        if (is_complaint(*line) || (!line[1] && count == 0)) {
            g_string_append_printf(complaints, "\n%.*s", LONGEST_LINE, *line);
            count++;
        }
    }
    return g_string_free(complaints, false);
}

char *shell_words(const char *const *words) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=./,:";
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *quoted = **words && !(*words)[strspn(*words, plain)] ? NULL : g_shell_quote(*words);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted ? quoted : *words);
    }
    return g_string_free(text, false);
}
