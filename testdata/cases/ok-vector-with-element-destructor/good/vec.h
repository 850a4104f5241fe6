#pragma once

struct vec {
    void *items[8];
    int n;
    void (*drop)(void *);
};

void vec_add(struct vec *v, void *p);
void vec_clear(struct vec *v);
