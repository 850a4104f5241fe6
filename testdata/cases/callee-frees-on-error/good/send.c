#include "send.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int send_owned(char *message) {
    if (strlen(message) > 3) {
        return -1;
    }
    puts(message);
    free(message);
    return 0;
}
