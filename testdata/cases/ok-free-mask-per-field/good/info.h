#pragma once

enum { FREE_PALETTE = 1, FREE_TEXT = 2 };

struct info {
    unsigned free_me;
    char *palette, *text;
};

void info_free(struct info *i, unsigned mask);
