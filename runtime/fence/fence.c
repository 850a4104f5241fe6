/* Linked into generated drivers, whose made-up arguments must not signal or start a process, use the network, or touch
 * the system's shared objects. Each of those calls fails instead. */
#include "../runtime.h"

#include <errno.h>
#include <netdb.h>

// NOLINTBEGIN(misc-use-internal-linkage): only the linker names these

/* Asking for this brings in the rest. */
const char am_fence = 0;

/* The arguments are ignored, so one signature serves for all. */
#define REFUSE(name, failure)                                                                                          \
    REPLACEABLE intptr_t refuse_##name(void) __asm__(#name);                                                           \
    intptr_t refuse_##name(void) {                                                                                     \
        am_report_notice("was refused a call of '" #name "'", false);                                                  \
        errno = EPERM;                                                                                                 \
        return failure;                                                                                                \
    }

REFUSE(kill, -1)
REFUSE(killpg, -1)
REFUSE(sigqueue, -1)
REFUSE(ptrace, -1)
REFUSE(reboot, -1)

REFUSE(system, -1)
REFUSE(popen, 0)
REFUSE(execl, -1)
REFUSE(execle, -1)
REFUSE(execlp, -1)
REFUSE(execv, -1)
REFUSE(execve, -1)
REFUSE(execvp, -1)
REFUSE(execvpe, -1)
REFUSE(fexecve, -1)
REFUSE(posix_spawn, EPERM)
REFUSE(posix_spawnp, EPERM)

REFUSE(bind, -1)
REFUSE(connect, -1)
REFUSE(listen, -1)
REFUSE(sendmsg, -1)
REFUSE(sendmmsg, -1)
REFUSE(sendto, -1)
REFUSE(getaddrinfo, EAI_SYSTEM)
REFUSE(getnameinfo, EAI_SYSTEM)
REFUSE(gethostbyaddr, 0)
REFUSE(gethostbyname, 0)
REFUSE(gethostbyname2, 0)
REFUSE(gethostbyname_r, EPERM)

REFUSE(msgctl, -1)
REFUSE(msgget, -1)
REFUSE(semctl, -1)
REFUSE(semget, -1)
REFUSE(shmctl, -1)
REFUSE(shmget, -1)

// NOLINTEND(misc-use-internal-linkage)
