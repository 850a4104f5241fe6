#pragma once

struct filter;
filter *filter_open(const char *expression);
void filter_close(filter *f);
