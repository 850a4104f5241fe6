#include "size.h"
#include <stdio.h>

char *format_size(unsigned long bytes) {
    static char text[32];
    snprintf(text, sizeof text, "%lu KiB", bytes / 1024);
    return text;
}
