// A matrix's rows point into one block, which is released through the first row.
#include "grid.h"
#include <stdlib.h>

void grid_init(struct grid *grid, int height, int width) {
    grid->rows = malloc(height * sizeof *grid->rows);
    if (!grid->rows) abort();
    grid->rows[0] = calloc(height * width, sizeof(double));
    for (int row = 1; row < height; row++) grid->rows[row] = grid->rows[0] + row * width;
}
void grid_clear(struct grid *grid) {
    free(grid->rows[0]);
    free(grid->rows);
}
