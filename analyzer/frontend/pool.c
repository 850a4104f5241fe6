#include "frontend/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PROGRAM_NAME "allocmatch-frontend"

/* A worker that uses no CPU time at all is blocked, as on a header that is a named pipe. */
enum { MAX_IDLE_SECONDS = 20 };

typedef struct {
    pid_t process; /* 0 if none is running */
    int socket;
    uint64_t layers[LAYER_COUNT]; /* those that it has */
    void *task;                   /* NULL while idle */
    int layer_descriptor;
    int start_error; /* the errno of a job that could not start */
    double start_cpu, checked_cpu;
    unsigned idle_seconds;
} Worker;

struct Pool {
    char *program;
    unsigned size, timeout;
    Worker *workers;
    gint64 next_check;
    double ended_cpu_seconds;
};

char *pool_find_program(GError **error) {
    static const char *const places[] = {".", "../lib/allocmatch", "../libexec/allocmatch"};
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(self);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], PROGRAM_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_canonicalize_filename(path, NULL);
    }
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                PROGRAM_NAME " is neither in %s nor in %s/%s; build or install allocmatch again", folder, folder,
                places[1]);
    return NULL;
}

Pool *pool_new(const char *program, unsigned size, unsigned timeout) {
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){.program = g_strdup(program), .size = size, .timeout = timeout, .workers = g_new0(Worker, size)};
    return pool;
}

static double cpu_seconds(const Worker *worker) {
    clockid_t clock;
    struct timespec time;
    if (!worker->process || clock_getcpuclockid(worker->process, &clock) != 0 || clock_gettime(clock, &time) != 0)
        return 0;
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Returns an errno. The worker writes nothing that a user should see, unless it is being debugged. */
static int spawn(Pool *pool, Worker *worker) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (!g_getenv("ALLOCMATCH_DEBUG"))
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    /* Huge pages spare the parser most of its page faults. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", FALSE);
    pid_t process;
    int error = posix_spawn(&process, pool->program, &actions, NULL, (char *[]){pool->program, NULL}, environment);
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    if (error)
        close(sockets[0]);
    else
        *worker = (Worker){.process = process, .socket = sockets[0]};
    return error;
}

/* Waits for the worker to exit, and returns its wait status. */
static int reap(Pool *pool, Worker *worker) {
    int status = 0;
    struct rusage usage = {0};
    TEMP_FAILURE_RETRY(wait4(worker->process, &status, 0, &usage));
    pool->ended_cpu_seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                               (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    close(worker->socket);
    worker->process = 0;
    return status;
}

static int stop(Pool *pool, Worker *worker) {
    kill(worker->process, SIGKILL);
    return reap(pool, worker);
}

void pool_shrink(Pool *pool, unsigned count) {
    for (Worker *worker = pool->workers; worker < pool->workers + pool->size; worker++) {
        if (worker->process && count)
            count--;
        else if (worker->process)
            stop(pool, worker);
    }
}

void pool_free(Pool *pool) {
    pool_shrink(pool, 0);
    g_free(pool->workers);
    g_free(pool->program);
    g_free(pool);
}

double pool_cpu_seconds(const Pool *pool) {
    double seconds = pool->ended_cpu_seconds;
    for (unsigned i = 0; i < pool->size; i++)
        seconds += cpu_seconds(&pool->workers[i]);
    return seconds;
}

static Worker *find_idle(const Pool *pool) {
    Worker *found = NULL;
    for (Worker *worker = pool->workers; worker < pool->workers + pool->size; worker++)
        if (!worker->task && (!found || (worker->process && !found->process)))
            found = worker;
    return found;
}

bool pool_has_room(const Pool *pool) {
    return find_idle(pool) != NULL;
}

/* A failure to send shows when the reply is read. */
static void send_job(Worker *worker, Job *job, const LayerData *const layers[LAYER_COUNT]) {
    Message message = {0};
    for (LayerKind kind = 0; kind < LAYER_COUNT; kind++) {
        const LayerData *layer = layers[kind];
        job->layers[kind] = layer ? layer->id : 0;
        if (!layer)
            continue;
        message.descriptors[message.descriptor_count++] = layer->descriptor;
        if (worker->layers[kind] == layer->id)
            continue;
        worker->layers[kind] = layer->id;
        message.parts[PART_SYSTEM_SUMMARY + kind] = layer->summary;
        if (kind == PROJECT_LAYER)
            message.parts[PART_PROJECT_IR] = layer->ir;
    }
    if (!job->path)
        message.descriptors[message.descriptor_count++] = worker->layer_descriptor;
    message.parts[PART_JOB] = image_write(&job_layout, job);
    message_send(worker->socket, &message);
    blob_clear(&message.parts[PART_JOB]);
}

void pool_start(Pool *pool, Job job, const LayerData *const layers[LAYER_COUNT], void *task) {
    Worker *worker = find_idle(pool);
    /* An idle worker has nothing to say, unless it has died. */
    if (worker->process && poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, 0) > 0)
        stop(pool, worker);
    int error = worker->process ? 0 : spawn(pool, worker);
    worker->layer_descriptor = job.path ? -1 : memfd_create("allocmatch-layer", MFD_CLOEXEC);
    if (!job.path && worker->layer_descriptor < 0)
        error = errno;
    worker->task = task;
    worker->start_error = error;
    worker->start_cpu = worker->checked_cpu = cpu_seconds(worker);
    worker->idle_seconds = 0;
    if (!error)
        send_job(worker, &job, layers);
}

static bool end_job(Worker *worker, Outcome *outcome, char *failure) {
    outcome->task = g_steal_pointer(&worker->task);
    outcome->failure = failure;
    outcome->layer_descriptor = worker->layer_descriptor;
    return true;
}

static char *describe_exit(int status) {
    enum { LOADER_FAILED = 127 };
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return g_strdup("the worker that parsed it was killed, perhaps for want of memory");
    if (WIFSIGNALED(status))
        return g_strdup_printf(
            "the worker that parsed it crashed (%s); the code may be nested too deeply, or need more "
            "memory than there is",
            strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == LOADER_FAILED)
        return g_strdup(PROGRAM_NAME " could not load its libraries: libclang is missing, or memory is capped too low");
    return g_strdup_printf("the worker that parsed it failed with status %d", WEXITSTATUS(status));
}

static bool take_reply(Pool *pool, Worker *worker, Outcome *outcome) {
    if (message_receive(worker->socket, &outcome->message))
        outcome->reply = image_open(&reply_layout, outcome->message.parts[PART_REPLY]);
    if (!outcome->reply)
        return end_job(worker, outcome, describe_exit(stop(pool, worker)));
    int status = outcome->reply->is_last ? reap(pool, worker) : 0;
    return end_job(worker, outcome, status ? describe_exit(status) : NULL);
}

/* Runs once a second. Counting these checks rather than the clock lets a suspended run go on. */
static char *check_overdue(const Pool *pool, Worker *worker) {
    double cpu = cpu_seconds(worker);
    worker->idle_seconds = cpu > worker->checked_cpu ? 0 : worker->idle_seconds + 1;
    worker->checked_cpu = cpu;
    if (cpu - worker->start_cpu > pool->timeout)
        return g_strdup_printf("parsing it took more than %u s of CPU time", pool->timeout);
    if (worker->idle_seconds > MIN(pool->timeout, (unsigned)MAX_IDLE_SECONDS))
        return g_strdup(
            "the worker that parsed it stopped making progress; an included file may be a pipe or a device");
    return NULL;
}

static bool stop_overdue(Pool *pool, Outcome *outcome) {
    if (g_get_monotonic_time() < pool->next_check)
        return false;
    pool->next_check = g_get_monotonic_time() + G_USEC_PER_SEC;
    for (Worker *worker = pool->workers; worker < pool->workers + pool->size; worker++) {
        char *failure = worker->task ? check_overdue(pool, worker) : NULL;
        if (failure) {
            stop(pool, worker);
            outcome->ran_out_of_time = true;
            return end_job(worker, outcome, failure);
        }
    }
    return false;
}

bool pool_finish(Pool *pool, Outcome *outcome) {
    *outcome = (Outcome){.layer_descriptor = -1};
    g_autofree struct pollfd *sockets = g_new(struct pollfd, pool->size);
    bool is_busy = false;
    for (unsigned i = 0; i < pool->size; i++) {
        Worker *worker = &pool->workers[i];
        if (worker->task && worker->start_error)
            return end_job(worker, outcome,
                           g_strdup_printf("no worker could start: %s", g_strerror(worker->start_error)));
        sockets[i] = (struct pollfd){worker->task ? worker->socket : -1, POLLIN, 0};
        is_busy |= worker->task != NULL;
    }
    while (is_busy) {
        poll(sockets, pool->size, 1000);
        for (unsigned i = 0; i < pool->size; i++)
            if (sockets[i].revents)
                return take_reply(pool, &pool->workers[i], outcome);
        if (stop_overdue(pool, outcome))
            return true;
    }
    return false;
}

void outcome_clear(Outcome *outcome) {
    g_free(outcome->failure);
    message_clear(&outcome->message);
    if (outcome->layer_descriptor >= 0)
        close(outcome->layer_descriptor);
}
