// Corrected form of: a function frees its argument when it fails, and so does its caller.
#include "send.h"
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *message = strdup("too long");
    if (!message) return 1;
    if (send_owned(message) < 0) free(message);
    return 0;
}
