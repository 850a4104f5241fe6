#pragma once

struct options {
    char *output;
    int level;
};

void options_init(struct options *o);
void options_output(struct options *o, const char *v);
