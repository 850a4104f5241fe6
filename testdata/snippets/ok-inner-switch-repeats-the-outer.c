/* The inner default cannot be reached, since the outer switch lets only the listed kinds in. */
#include <stdlib.h>

long *convert(int kind, long number) {
    switch (kind) {
    case 1: case 3: case 5: case 7: case 9: case 11: case 13: case 15: {
        long *value = malloc(sizeof *value);
        if (!value)
            return NULL;
        switch (kind) {
        case 1: case 3: case 5: case 7: *value = number; break;
        case 9: case 11: case 13: case 15: *value = -number; break;
        default: return NULL;
        }
        return value;
    }
    default:
        return NULL;
    }
}
