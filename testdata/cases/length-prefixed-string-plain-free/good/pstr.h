#pragma once

char *pstr_new(const char *s);
void pstr_free(char *s);
