/* Holds back Ctrl-C and its like until the scratch folder is gone. Meanwhile it ends the children that are running. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

void interruption_defer(void);
/* Dies of the signal, if one came. */
void interruption_resume(void);
bool interruption_is_pending(void);

/* Safe to call from several threads. A child must be forgotten before it is reaped. */
void interruption_watch_child(pid_t child);
void interruption_forget_child(pid_t child);
