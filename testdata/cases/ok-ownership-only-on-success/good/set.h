#pragma once

struct set { char *items[2]; int size; };
int set_add(struct set *set, char *item);
void set_clear(struct set *set);
