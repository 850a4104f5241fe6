#pragma once

double *dvector(long lo, long hi);
void free_dvector(double *v, long lo);
