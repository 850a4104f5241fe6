// Corrected form of: an intrusive list's link is freed in place of the entry that contains it.
#include "timers.h"
#include <stddef.h>
#include <stdlib.h>

static struct link *pending;
void timers_add(long deadline) {
    struct timer *timer = malloc(sizeof *timer);
    if (!timer) abort();
    timer->deadline = deadline;
    timer->link.next = pending;
    pending = &timer->link;
}
void timers_clear(void) {
    while (pending) {
        struct link *link = pending;
        pending = link->next;
        free((char *)link - offsetof(struct timer, link));
    }
}
