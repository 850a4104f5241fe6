#pragma once

struct digest {
    int on_heap;
    char *state;
};
struct digest *digest_init(struct digest *d);
void digest_end(struct digest *d);
