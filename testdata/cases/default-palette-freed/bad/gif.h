#pragma once

struct gif {
    unsigned *palette;
};

void gif_read(struct gif *g, int colours);
void gif_close(struct gif *g);
