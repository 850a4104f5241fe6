#pragma once

struct element {
    char *id;
};

int element_set_id(struct element *e, char *id);
void element_free(struct element *e);
