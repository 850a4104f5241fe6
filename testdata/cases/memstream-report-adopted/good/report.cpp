#include "report.h"
#include <cstdio>
#include <cstdlib>

void Report::render(int rows) {
    FILE *f = open_memstream(&text, &size);
    if (!f)
        return;
    for (int i = 0; i < rows; ++i)
        fprintf(f, "row %d\n", i);
    fclose(f);
}

Report::~Report() {
    free(text);
}
