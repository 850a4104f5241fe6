/* The inside of a worker process. */
#pragma once

/* Does the jobs that come from the socket until it closes or a layer has been built. Needs LOWER_STACK_SIZE of stack.
 */
void worker_serve(int socket);
