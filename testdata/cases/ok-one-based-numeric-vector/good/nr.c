#include "nr.h"
#include <stdlib.h>

double *dvector(long lo, long hi) {
    double *v = malloc((hi - lo + 3) * sizeof *v);
    if (!v)
        exit(1);
    return v + 2 - lo;
}

void free_dvector(double *v, long lo) {
    free(v + lo - 2);
}
