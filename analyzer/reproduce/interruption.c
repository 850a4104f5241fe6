#include "reproduce/interruption.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

/* Global, since a signal handler has no arguments. Children beyond these slots are waited for. */
static struct {
    struct sigaction previous[G_N_ELEMENTS(signals)];
    atomic_int signal;
    _Atomic pid_t children[256];
} state;

static void end_children(int number) {
    state.signal = number;
    for (size_t i = 0; i < G_N_ELEMENTS(state.children); i++) {
        pid_t child = state.children[i];
        if (child)
            kill(child, SIGTERM);
    }
}

void interruption_defer(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (sigaction(signals[i], NULL, &state.previous[i]) == 0 && state.previous[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = end_children, .sa_flags = SA_RESTART}, NULL);
}

void interruption_resume(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &state.previous[i], NULL);
    if (state.signal)
        raise(state.signal);
}

bool interruption_is_pending(void) {
    return state.signal;
}

static void replace_child(pid_t old, pid_t fresh) {
    for (size_t i = 0; i < G_N_ELEMENTS(state.children); i++)
        if (atomic_compare_exchange_strong(&state.children[i], &(pid_t){old}, fresh))
            return;
}

void interruption_watch_child(pid_t child) {
    replace_child(0, child);
    if (state.signal)
        kill(child, SIGTERM);
}

void interruption_forget_child(pid_t child) {
    replace_child(child, 0);
}
