#pragma once

typedef void (*dtor)(void *);
#define KEEP ((dtor)0)
#define COPY ((dtor) - 1)

struct param {
    char *text;
    dtor drop;
};

void bind_text(struct param *p, char *text, dtor how);
void unbind(struct param *p);
