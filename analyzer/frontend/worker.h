/* The inside of a worker process. */
#pragma once

/* Does the jobs that come from the socket until it closes. Needs LOWER_STACK_SIZE of stack.
 */
void worker_serve(int socket);
