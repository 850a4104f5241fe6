#pragma once
#include <stdio.h>

struct pager { FILE *stream; };
int pager_open(struct pager *pager, const char *command);
void pager_close(struct pager *pager);
