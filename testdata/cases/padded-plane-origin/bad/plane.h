#pragma once

struct plane {
    unsigned char *origin;
    int stride;
};

void plane_init(struct plane *p);
void plane_done(struct plane *p);
