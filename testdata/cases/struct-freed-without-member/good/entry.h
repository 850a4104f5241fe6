#pragma once

struct entry { char *key; int value; };
struct entry *entry_new(const char *key);
void entry_free(struct entry *entry);
