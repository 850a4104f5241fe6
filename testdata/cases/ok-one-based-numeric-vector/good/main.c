#include "nr.h"

int main(void) {
    double *a = dvector(1, 8), *k = dvector(-3, 3);
    for (int i = 1; i <= 8; i++)
        a[i] = i;
    k[-3] = a[8];
    free_dvector(k, -3);
    free_dvector(a, 1);
}
