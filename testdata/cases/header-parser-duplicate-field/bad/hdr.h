#pragma once

struct header {
    char *title;
    int width;
};

void header_set_title(struct header *h, const char *s);
void header_clear(struct header *h);
