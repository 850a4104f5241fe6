#pragma once

struct req {
    void (*done)(struct req *, int);
    int size;
};

int submit(struct req *r);
