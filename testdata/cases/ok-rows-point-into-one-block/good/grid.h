#pragma once

struct grid { double **rows; };
void grid_init(struct grid *grid, int height, int width);
void grid_clear(struct grid *grid);
